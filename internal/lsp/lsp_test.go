package lsp_test

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/lsp"
)

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// editor is a client in a folder of its own. A wait that never ends fails by the test's deadline.
type editor struct {
	protocol.Server
	t         *testing.T
	dir       string
	conn      jsonrpc2.Conn
	published chan *protocol.PublishDiagnosticsParams
}

type client struct {
	protocol.UnimplementedClient
	published chan *protocol.PublishDiagnosticsParams
}

func (c client) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	c.published <- params
	return nil
}

func start(t *testing.T, encoding protocol.PositionEncodingKind, files map[string]string) *editor {
	e := &editor{t: t, dir: must(filepath.EvalSymlinks(t.TempDir())), published: make(chan *protocol.PublishDiagnosticsParams, 100)}
	t.Chdir(e.dir)
	for name, text := range files {
		e.save(name, text)
	}
	ours, theirs := net.Pipe()
	done := make(chan error)
	go func() {
		done <- lsp.Serve(context.WithoutCancel(t.Context()), must(disk.Open()), tenon.Options{}, "test", theirs)
	}()
	_, conn, server := protocol.NewClient(context.WithoutCancel(t.Context()), client{published: e.published}, jsonrpc2.NewStream(ours))
	t.Cleanup(func() {
		ctx := context.WithoutCancel(t.Context())
		e.do(server.Shutdown(ctx))
		e.do(server.Exit(ctx))
		e.do(<-done)
		conn.Close()
	})
	e.Server, e.conn = server, conn
	params := new(protocol.InitializeParams)
	params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(e.dir)}})
	if encoding != "" {
		params.Capabilities.General = &protocol.GeneralClientCapabilities{PositionEncodings: []protocol.PositionEncodingKind{"ebcdic", encoding}}
	}
	must(e.Initialize(t.Context(), params))
	e.do(e.Initialized(t.Context(), &protocol.InitializedParams{}))
	return e
}

func (e *editor) do(err error) {
	if e.t.Helper(); err != nil {
		e.t.Error(err)
	}
}

func (e *editor) save(name, text string) {
	e.do(os.MkdirAll(filepath.Dir(name), 0o777))
	e.do(os.WriteFile(name, []byte(text), 0o666))
}

func (e *editor) uri(name string) uri.URI { return uri.File(filepath.Join(e.dir, name)) }

func (e *editor) open(at uri.URI, text string) {
	e.do(e.DidOpen(e.t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: at, Version: 1, Text: text}}))
}

func (e *editor) change(at uri.URI, place protocol.Range, text string) {
	params := &protocol.DidChangeTextDocumentParams{ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangePartial{Range: place, Text: text}}}
	params.TextDocument.URI, params.TextDocument.Version = at, 2
	e.do(e.DidChange(e.t.Context(), params))
}

// await waits until a file has findings of just these codes.
func (e *editor) await(name, codes string) []protocol.Diagnostic {
	for params := range e.published {
		var got []string
		for _, d := range params.Diagnostics {
			got = append(got, string(d.Code.(protocol.String)))
		}
		if strings.HasSuffix(string(params.URI), name) && strings.Join(got, " ") == codes {
			return params.Diagnostics
		}
	}
	return nil
}

func span(line, from, to uint32) protocol.Range {
	return protocol.Range{Start: protocol.Position{Line: line, Character: from}, End: protocol.Position{Line: line, Character: to}}
}

func TestColumnsAreUTF16UnlessTheEditorAsksOtherwise(t *testing.T) {
	for encoding, column := range map[protocol.PositionEncodingKind]uint32{"": 19, "utf-8": 23, "utf-32": 18} {
		t.Run(string(encoding), func(t *testing.T) {
			e := start(t, encoding, nil)
			at := e.uri("unsaved.scene.toml")
			e.open(at, "[entities]\r\n\"門🕯\".door.style = \"hindged\"\r\n")
			if got := e.await("unsaved.scene.toml", "bad-enum-value")[0].Range; got != span(1, column, column+9) {
				t.Fatalf("the finding is at %v", got)
			}
			params := &protocol.CodeActionParams{TextDocument: protocol.TextDocumentIdentifier{URI: at}, Range: span(1, 0, 0)}
			fix := must(e.CodeAction(t.Context(), params))[0].(*protocol.CodeAction).Edit.Changes[at][0]
			e.change(at, fix.Range, fix.NewText)
			e.await("unsaved.scene.toml", "")
		})
	}
}

const lamp = "[component.lamp.fields]\nwatts = { type = \"i32\", max = 99 }\n"

func TestAnUnsavedSchemaIsAppliedToClosedScenesAtOnce(t *testing.T) {
	e := start(t, "", map[string]string{"schemas/components/a.toml": lamp, "a.scene.toml": "entities.a.lamp.watts = 60"})
	at := e.uri("schemas/components/a.toml")
	e.open(at, lamp)
	e.change(at, span(1, 30, 32), "40")
	e.await("a.scene.toml", "out-of-range")
	e.do(e.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: at}}))
	e.await("a.scene.toml", "")
}

func TestChangesOnDiskAreSeenInNewFoldersToo(t *testing.T) {
	e := start(t, "", map[string]string{"schemas/components/a.toml": lamp, "a.scene.toml": "entities.a.lamp = {}"})
	e.await("a.scene.toml", "missing-field")
	e.save("deep/er/b.scene.toml", "entities.a.lamp.watts = 600")
	e.await("b.scene.toml", "out-of-range")
	e.do(os.RemoveAll("deep"))
	e.await("b.scene.toml", "")
}

func TestTwoSpellingsOfAURIAreOneDocument(t *testing.T) {
	e := start(t, "", nil)
	e.open("file:///d%3A/game/a.scene.toml", "entities.a.parent = 'b'")
	e.await("a.scene.toml", "unknown-entity")
	e.change("file:///D:/game/a.scene.toml", span(0, 21, 22), "a")
	e.await("a.scene.toml", "parent-cycle")
}

func TestLuaRunsOnlyWhereTheSettingsNameIt(t *testing.T) {
	e := start(t, "", map[string]string{"tenon.toml": "lua = { preset = 'palforge', files = ['pack/*.lua'] }", "pack/a.lua": "", "tool.lua": ""})
	e.open(e.uri("pack/a.lua"), "Item{ id = 'x', maxStak = 1 }")
	e.await("a.lua", "unknown-field")
	e.open(e.uri("tool.lua"), "error('ran')")
	e.await("tool.lua", "")
}

func TestRequestsAreAnsweredForTheLatestText(t *testing.T) {
	e := start(t, "", map[string]string{"tenon.toml": ""})
	at := e.uri("a.scene.toml")
	e.open(at, "[entities.hall]\n[entities.gate]\nparent = \"hall\"\ndoor.locked = true\n")
	place := protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: at}, Position: span(2, 11, 11).Start}
	if got := must(e.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: place})).(protocol.LocationSlice); got[0].Range != span(0, 10, 14) {
		t.Errorf("the definition is %v", got)
	}
	if got := must(e.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: place, NewName: "keep"})).Changes[at]; len(got) != 2 {
		t.Errorf("the renaming is %v", got)
	}
	if _, err := e.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: place, NewName: "gate"}); err == nil {
		t.Error("a name was taken twice")
	}
	outline := must(e.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: place.TextDocument})).(protocol.DocumentSymbolSlice)
	if len(outline) != 2 || outline[1].Children[0].Name != "door" || outline[1].Range.End.Line != 3 {
		t.Errorf("the outline is %+v", outline)
	}
	if got := must(e.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "GAT"})).(protocol.SymbolInformationSlice); len(got) != 1 {
		t.Errorf("the search gives %+v", got)
	}
}

func (e *editor) place(name string, line, column uint32) protocol.TextDocumentPositionParams {
	return protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: e.uri(name)}, Position: span(line, column, column).Start}
}

func TestCancellationsAndUnknownOrMalformedNotificationsAreIgnored(t *testing.T) {
	e := start(t, "", nil)
	for _, method := range []string{"$/cancelRequest", "editor/ownInvention", "textDocument/didOpen"} {
		e.do(e.conn.Notify(t.Context(), method, map[string]int{"id": 1, "textDocument": 3}))
		if _, err := e.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{}); err != nil {
			t.Fatalf("after %s: %v", method, err)
		}
	}
}

func TestHalfTypedSettingsAreCompleted(t *testing.T) {
	e := start(t, "", map[string]string{"tenon.toml": "[lua]\npre", "a.scene.toml": "entities.a = {}"})
	got, _ := must(e.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.place("tenon.toml", 1, 3)})).(protocol.CompletionItemSlice)
	if !slices.ContainsFunc(got, func(item protocol.CompletionItem) bool { return item.Label == "preset" }) {
		t.Errorf("the offer is %v", got)
	}
}

func TestAFolderThatBecomesAProjectIsChecked(t *testing.T) {
	e := start(t, "", map[string]string{"a.scene.toml": "entities.a.parent = 'b'"})
	must(e.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{}))
	e.save("tenon.toml", "")
	e.await("a.scene.toml", "unknown-entity")
	e.do(os.Remove("tenon.toml"))
	e.await("a.scene.toml", "")
}

func TestAChangeIsSeenUnderEachNameOfALinkedFolder(t *testing.T) {
	e := start(t, "", map[string]string{".git/HEAD": "", "all/components/a.toml": lamp, "all/tenon.toml": "project.schemas = ['.']", "game/a.scene.toml": "entities.a.lamp.watts = 60"})
	if err := os.Symlink("../all", "game/schemas"); err != nil {
		t.Skip(err)
	}
	e.open(e.uri("all/b.scene.toml"), "entities.a.lamp.watts = 60")
	e.await("b.scene.toml", "")
	e.open(e.uri("game/a.scene.toml"), "entities.a.lamp.watts = 60")
	e.await("a.scene.toml", "")
	e.save("all/components/a.toml", strings.Replace(lamp, "99", "9", 1))
	e.await("b.scene.toml", "out-of-range")
	e.await("a.scene.toml", "out-of-range")
}

func TestAByteOrderMarkInTheEditorShiftsNoEdit(t *testing.T) {
	e := start(t, "", nil)
	at := e.uri("a.scene.toml")
	e.open(at, "\uFEFF[entities.a]")
	if got := must(e.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.place("a.scene.toml", 0, 12), NewName: "b"})).Changes[at]; got[0].Range != span(0, 11, 12) {
		t.Errorf("the renaming is %v", got)
	}
}

func TestAnIntegerIDIsRenamedOnlyToAnInteger(t *testing.T) {
	e := start(t, "", map[string]string{
		"tenon.toml": "data = [{ files = ['a.json'], spec = 'item' }]", "schemas/records/a.toml": "record.item.fields.id = 'i32'", "a.json": `[{"id": 1}]`,
	})
	for name, allowed := range map[string]bool{"2": true, "two": false, "02": false} {
		if _, err := e.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.place("a.json", 0, 8), NewName: name}); (err == nil) != allowed {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestChangesAreSeenDeepInAFolderThatHasMoved(t *testing.T) {
	e := start(t, "", map[string]string{"tenon.toml": "", "old/deep/a.scene.toml": "entities.a.parent = 'b'"})
	e.await("old/deep/a.scene.toml", "unknown-entity")
	e.do(os.Rename("old", "new"))
	e.await("new/deep/a.scene.toml", "unknown-entity")
	e.save("new/deep/a.scene.toml", "entities.a.parent = 'a'")
	e.await("new/deep/a.scene.toml", "parent-cycle")
}

func TestRequestsThatRunLuaLeaveNothingBehindToCrash(t *testing.T) {
	e := start(t, "", map[string]string{"tenon.toml": "lua.files = ['a.lua']", "a.lua": ""})
	e.open(e.uri("a.lua"), "")
	for range 500 {
		e.change(e.uri("a.lua"), span(0, 0, 0), " ")
		must(e.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{}))
		e.await("a.lua", "")
	}
}
