package lsp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/editor"
)

// request is a question about a place in a document.
type request struct {
	placer
	workspace *tenon.Workspace
	document  *tenon.Document
	at        int
}

func (r request) span(span diag.Span) protocol.Range {
	return r.rangeOf(r.document.Root.Doc().Source().Locate(span))
}

// ask answers a question once the workspaces are up to date. A file that is not Tenon's gets no answer.
func ask[T any](ctx context.Context, s *server, place protocol.TextDocumentPositionParams, answer func(request) (T, error)) (none T, _ error) {
	s.work.Lock()
	defer s.work.Unlock()
	s.catchUp(ctx)
	name := s.name(place.TextDocument.URI)
	for _, scope := range slices.Sorted(maps.Keys(s.workspaces)) {
		w := s.workspaces[scope]
		if d := w.document(name); d != nil {
			at := s.offset(d.Root.Doc().Source().Text, place.Position)
			if size := s.markSize(name); size > 0 {
				at = max(0, s.offset(s.synced[name].text, place.Position)-size)
			}
			return answer(request{s.placer(), w.Workspace, d, at})
		}
	}
	return none, nil
}

func markdown(text string) *protocol.MarkupContent {
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
}

func (s *server) Completion(ctx context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) (protocol.CompletionResult, error) {
		replaced, completions := editor.Complete(r.document, r.at)
		at, items := r.span(replaced), make(protocol.CompletionItemSlice, len(completions))
		typed := r.document.Root.Doc().Source().Text[replaced.Start:replaced.End]
		for i, c := range completions {
			items[i] = protocol.CompletionItem{
				Label: c.Label, Kind: protocol.CompletionItemKindValue, Detail: protocol.NewOptional(c.Detail),
				SortText: protocol.NewOptional(fmt.Sprintf("%06d", i)), TextEdit: &protocol.TextEdit{Range: at, NewText: c.Text},
			}
			// Editors filter by all that is replaced, an opening quote too.
			if len(typed) > 0 && (typed[0] == '"' || typed[0] == '\'') {
				items[i].FilterText = protocol.NewOptional(c.Text)
			}
			if c.IsKey {
				items[i].Kind = protocol.CompletionItemKindField
			}
			if c.Doc != "" {
				items[i].Documentation = protocol.String(c.Doc)
			}
		}
		return items, nil
	})
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) (*protocol.Hover, error) {
		text, at := editor.Hover(r.document, r.at)
		if text == "" {
			return nil, nil
		}
		return &protocol.Hover{Contents: markdown(text), Range: new(r.span(at))}, nil
	})
}

func (s *server) Definition(ctx context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) (protocol.DefinitionResult, error) {
		return protocol.LocationSlice(r.locations(editor.Definition(r.workspace, r.document, r.at))), nil
	})
}

func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) ([]protocol.Location, error) {
		return r.locations(editor.References(r.workspace, r.document, r.at, params.Context.IncludeDeclaration)), nil
	})
}

func refusal(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

func (s *server) PrepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) (protocol.PrepareRenameResult, error) {
		name, at, err := editor.Renamable(r.document, r.at)
		if err != nil {
			return nil, refusal(err)
		}
		return &protocol.PrepareRenamePlaceholder{Range: r.span(at), Placeholder: name}, nil
	})
}

func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	return ask(ctx, s, params.TextDocumentPositionParams, func(r request) (*protocol.WorkspaceEdit, error) {
		edits, err := editor.Rename(r.workspace, r.document, r.at, params.NewName)
		if err != nil {
			return nil, refusal(err)
		}
		return r.workspaceEdit(edits), nil
	})
}

func (s *server) DocumentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	return ask(ctx, s, protocol.TextDocumentPositionParams{TextDocument: params.TextDocument}, func(r request) (protocol.DocumentSymbolResult, error) {
		return protocol.DocumentSymbolSlice(r.outline(editor.Symbols(r.document), protocol.SymbolKindObject)), nil
	})
}

func (p placer) outline(symbols []editor.Symbol, kind protocol.SymbolKind) []protocol.DocumentSymbol {
	all := make([]protocol.DocumentSymbol, len(symbols))
	for i, symbol := range symbols {
		all[i] = protocol.DocumentSymbol{
			Name: symbol.Name, Detail: &symbol.Detail, Kind: kind, Range: p.rangeOf(symbol.Extent), SelectionRange: p.rangeOf(symbol.At),
			Children: p.outline(symbol.Children, protocol.SymbolKindField),
		}
	}
	return all
}

// An editor asks again as more is typed, so a search need not give every match.
const mostSymbols = 500

func (s *server) Symbols(ctx context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	s.work.Lock()
	defer s.work.Unlock()
	s.catchUp(ctx)
	p, seen, matches := s.placer(), map[diag.Location]bool{}, protocol.SymbolInformationSlice{}
	for _, scope := range slices.Sorted(maps.Keys(s.workspaces)) {
		for _, symbol := range editor.FindSymbols(ctx, s.workspaces[scope].Workspace, params.Query, mostSymbols-len(matches)) {
			// A project inside another is in two workspaces.
			if !seen[symbol.At] && len(matches) < mostSymbols {
				base := protocol.BaseSymbolInformation{Name: symbol.Name, Kind: protocol.SymbolKindObject, ContainerName: &symbol.At.File}
				matches, seen[symbol.At] = append(matches, protocol.SymbolInformation{BaseSymbolInformation: base, Location: p.location(symbol.At)}), true
			}
		}
	}
	return matches, nil
}
