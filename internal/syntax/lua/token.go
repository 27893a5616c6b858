package lua

// Token is a word or sign of the language.
type Token uint8

// The operators, which a Unary or Binary node names.
const (
	Add Token = iota + 1
	Sub
	Mul
	Div
	FloorDiv
	Mod
	Pow
	BitAnd
	BitOr
	Tilde
	ShiftLeft
	ShiftRight
	Concat
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	And
	Or
	Not
	Length

	tokenEOF
	tokenName
	tokenString
	tokenNumber
	tokenAssign
	tokenOpenParen
	tokenCloseParen
	tokenOpenBrace
	tokenCloseBrace
	tokenOpenBracket
	tokenCloseBracket
	tokenDoubleColon
	tokenSemicolon
	tokenColon
	tokenComma
	tokenDot
	tokenDots
	tokenBreak
	tokenDo
	tokenElse
	tokenElseif
	tokenEnd
	tokenFalse
	tokenFor
	tokenFunction
	tokenGoto
	tokenIf
	tokenIn
	tokenLocal
	tokenNil
	tokenRepeat
	tokenReturn
	tokenThen
	tokenTrue
	tokenUntil
	tokenWhile
	tokenCount
)

var spellings = [tokenCount]string{
	Add: "+", Sub: "-", Mul: "*", Div: "/", FloorDiv: "//", Mod: "%", Pow: "^",
	BitAnd: "&", BitOr: "|", Tilde: "~", ShiftLeft: "<<", ShiftRight: ">>", Concat: "..",
	Equal: "==", NotEqual: "~=", Less: "<", LessOrEqual: "<=", Greater: ">", GreaterOrEqual: ">=",
	And: "and", Or: "or", Not: "not", Length: "#",
	tokenAssign: "=", tokenOpenParen: "(", tokenCloseParen: ")", tokenOpenBrace: "{", tokenCloseBrace: "}",
	tokenOpenBracket: "[", tokenCloseBracket: "]", tokenDoubleColon: "::", tokenSemicolon: ";",
	tokenColon: ":", tokenComma: ",", tokenDot: ".", tokenDots: "...",
	tokenBreak: "break", tokenDo: "do", tokenElse: "else", tokenElseif: "elseif", tokenEnd: "end",
	tokenFalse: "false", tokenFor: "for", tokenFunction: "function", tokenGoto: "goto", tokenIf: "if",
	tokenIn: "in", tokenLocal: "local", tokenNil: "nil", tokenRepeat: "repeat", tokenReturn: "return",
	tokenThen: "then", tokenTrue: "true", tokenUntil: "until", tokenWhile: "while",
}

func (t Token) String() string { return spellings[t] }

// keywords and signs list the tokens by their first byte, longest first.
var (
	keywords = [256][]Token{
		'a': {And}, 'b': {tokenBreak}, 'd': {tokenDo}, 'e': {tokenElseif, tokenElse, tokenEnd},
		'f': {tokenFunction, tokenFalse, tokenFor}, 'g': {tokenGoto}, 'i': {tokenIf, tokenIn},
		'l': {tokenLocal}, 'n': {tokenNil, Not}, 'o': {Or}, 'r': {tokenRepeat, tokenReturn},
		't': {tokenThen, tokenTrue}, 'u': {tokenUntil}, 'w': {tokenWhile},
	}
	signs = [256][]Token{
		'+': {Add}, '-': {Sub}, '*': {Mul}, '/': {FloorDiv, Div}, '%': {Mod}, '^': {Pow}, '#': {Length},
		'&': {BitAnd}, '|': {BitOr}, '~': {NotEqual, Tilde}, '=': {Equal, tokenAssign},
		'<': {ShiftLeft, LessOrEqual, Less}, '>': {ShiftRight, GreaterOrEqual, Greater},
		'(': {tokenOpenParen}, ')': {tokenCloseParen}, '{': {tokenOpenBrace}, '}': {tokenCloseBrace},
		'[': {tokenOpenBracket}, ']': {tokenCloseBracket}, ';': {tokenSemicolon}, ',': {tokenComma},
		':': {tokenDoubleColon, tokenColon}, '.': {tokenDots, Concat, tokenDot},
	}
)

func wordToken(word string) Token {
	for _, keyword := range keywords[word[0]] {
		if spellings[keyword] == word {
			return keyword
		}
	}
	return tokenName
}

// binding says how tightly a binary operator holds each of its operands. Other tokens have 0.
var binding = [tokenCount]struct{ left, right uint8 }{
	Or: {1, 1}, And: {2, 2},
	Equal: {3, 3}, NotEqual: {3, 3}, Less: {3, 3}, LessOrEqual: {3, 3}, Greater: {3, 3}, GreaterOrEqual: {3, 3},
	BitOr: {4, 4}, Tilde: {5, 5}, BitAnd: {6, 6}, ShiftLeft: {7, 7}, ShiftRight: {7, 7},
	Concat: {9, 8}, Add: {10, 10}, Sub: {10, 10},
	Mul: {11, 11}, Div: {11, 11}, FloorDiv: {11, 11}, Mod: {11, 11},
	Pow: {14, 13},
}

const unaryBinding = 12

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }
func isSpace(c byte) bool  { return c == ' ' || c-'\t' < 5 }

// IsName reports whether text can be written as a key without brackets and quotes.
func IsName(text string) bool {
	for i := range len(text) {
		if !isLetter(text[i]) && (i == 0 || !isDigit(text[i])) {
			return false
		}
	}
	return text != "" && wordToken(text) == tokenName
}
