package vfx

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// glslUniforms are the uniforms that shaders declare.
type glslUniforms struct {
	types map[string]string
	names *diag.Names
}

// uniformsIn reads the declarations of shaders. It runs no preprocessor, so it sees every branch of an #if.
func uniformsIn(sources ...string) glslUniforms {
	u := glslUniforms{types: map[string]string{}}
	for _, source := range sources {
		// Declarations come first, and the code after the last of them need not be read.
		s := glslScanner{rest: source}
		for remaining := len(source) - strings.LastIndex(source, "uniform"); len(s.rest) >= remaining; {
			if s.next() == "uniform" {
				u.declaration(&s, s.next())
			}
		}
	}
	return u
}

// declaration reads from the first word of a declaration to its semicolon.
func (u *glslUniforms) declaration(s *glslScanner, kind string) {
	for kind == "lowp" || kind == "mediump" || kind == "highp" {
		kind = s.next()
	}
	depth, wantsName := 0, true
	for token := s.next(); token != "" && token != ";"; token = s.next() {
		switch {
		case token == "{" && !s.inBlock: // A block, whose members are uniforms.
			for s.inBlock = true; token != "}" && token != ""; {
				if token = s.next(); token != "}" {
					u.declaration(s, token)
				}
			}
			s.inBlock, wantsName = false, false
		case token == "(" || token == "[":
			depth++
		case token == ")" || token == "]":
			depth--
		case depth > 0:
		case token == ",":
			wantsName = true
		case wantsName:
			u.types[token], wantsName = kind, false
		}
	}
}

func (u *glslUniforms) compare(c *schema.Validator, name, kind value.Value) {
	switch declared, ok := u.types[name.Text()]; {
	case !ok:
		if u.names == nil {
			u.names = diag.NewNames(slices.Sorted(maps.Keys(u.types)))
		}
		d := name.Errorf(diag.ShaderMismatch, "fragGlsl declares no uniform %s", name.Brief()).WithHint("declare it there, or take it off this list")
		c.Add(name.SuggestText(d, u.names).As(diag.Warning))
	case declared != kind.Text() && slices.Contains(uniformKinds(), UniformKind(kind.Text())):
		d := kind.Errorf(diag.ShaderMismatch, "the shader declares %s as %s, not %s", name.Text(), declared, kind.Text()).As(diag.Warning)
		d.Fix = &diag.Fix{Title: "Change to " + value.Quote(declared), Edits: []diag.Edit{kind.Respell(strings.Clone(declared))}}
		c.Add(d.WithHint("make the two agree"))
	}
}

type glslScanner struct {
	rest    string
	inBlock bool
}

func isGLSLWord(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' }

// next returns a word or one other character, and "" at the end.
func (s *glslScanner) next() string {
	for s.rest != "" {
		size := 0
		for size < len(s.rest) && isGLSLWord(s.rest[size]) {
			size++
		}
		switch {
		case s.rest[0] <= ' ':
			s.rest = s.rest[1:]
		case size == 0 && strings.HasPrefix(s.rest, "//"):
			_, s.rest, _ = strings.Cut(s.rest, "\n")
		case size == 0 && strings.HasPrefix(s.rest, "/*"):
			_, s.rest, _ = strings.Cut(s.rest[2:], "*/")
		default:
			token := s.rest[:max(size, 1)]
			s.rest = s.rest[len(token):]
			return token
		}
	}
	return ""
}
