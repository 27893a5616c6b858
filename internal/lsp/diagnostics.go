package lsp

import (
	"context"
	"errors"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/config"
	"github.com/tenon/tenon/internal/fspath"
)

// projects is the state of the checks.
type projects struct {
	// workspaces are by the path that each checks: a project's root, or a file that is in no project.
	workspaces map[string]*workspace
	// folders are those that the editor has open.
	folders []string
	// synced are the open documents as the workspaces have them.
	synced    map[string]*document
	published map[string]diag.List
}

type workspace struct {
	*tenon.Workspace
	stale bool
	found diag.List
	// failure is the last error that was shown, so that it is not shown on every key.
	failure string
	// asked is the file of the last request, until anything changes: an editor asks about one many times.
	asked *tenon.Document
}

func (w *workspace) document(name string) *tenon.Document {
	if w.asked == nil || w.asked.Root.Doc().Source().Name != name {
		w.asked = w.Document(name)
	}
	return w.asked
}

func newProjects() projects {
	return projects{workspaces: map[string]*workspace{}, synced: map[string]*document{}, published: map[string]diag.List{}}
}

// scope returns the path to check for the sake of a file or folder, or "" if there is none.
func (s *server) scope(name string, isFolder bool) string {
	dir := name
	if !isFolder {
		dir, _ = fspath.Parent(s.fsys, name)
	}
	// So that settings are seen when they are first written there.
	if s.watcher != nil {
		s.watcher.Add(dir)
	}
	switch root := config.FindRoot(s.fsys, dir); {
	case config.IsRoot(s.fsys, root) || config.HasSchemas(s.fsys, root):
		return root
	// To open a Lua file is not to ask that it be run.
	case isFolder || strings.EqualFold(path.Ext(name), ".lua"):
		return ""
	case path.Ext(name) == ".ts" || path.Ext(name) == ".js":
		return fspath.Join(s.fsys, dir, "component.json")
	default:
		return name
	}
}

// rescope gives each open folder and file a workspace, since projects come and go on disk. It reports whether
// it dropped any. A project's is kept once its files are closed, so that the next one opens at once.
func (s *server) rescope() (dropped bool) {
	wanted := map[string]bool{}
	for _, folder := range s.folders {
		wanted[s.scope(folder, true)] = true
	}
	for name := range s.synced {
		wanted[s.scope(name, false)] = true
	}
	for scope := range s.workspaces {
		if !wanted[scope] && s.scope(scope, true) != scope {
			delete(s.workspaces, scope)
			dropped = true
		}
	}
	for scope := range wanted {
		s.include(scope)
	}
	return dropped
}

func (s *server) include(scope string) {
	if scope == "" || s.workspaces[scope] != nil || (!fspath.Exists(s.fsys, scope) && s.synced[scope] == nil) {
		return
	}
	var watch func(string)
	if s.watcher != nil {
		watch = s.watcher.Add
	}
	w := &workspace{Workspace: tenon.NewWorkspace(s.fsys, s.options, watch, scope), stale: true}
	for name, d := range s.synced {
		w.Edit(name, d.text)
	}
	s.workspaces[scope] = w
}

// catchUp checks what has changed, and publishes the findings that differ. It needs s.work.
func (s *server) catchUp(ctx context.Context) {
	s.texts.Lock()
	news, before := s.pending, s.synced
	s.pending, s.synced = pending{}, maps.Clone(s.open)
	s.texts.Unlock()
	slices.Sort(news.edited)
	news.edited = slices.Compact(news.edited)
	for _, w := range s.workspaces {
		s.tell(w, news)
	}
	s.folders = append(s.folders, news.folders...)
	checked := len(news.edited) > 0
	openedOrClosed := slices.ContainsFunc(news.edited, func(name string) bool { return before[name] == nil || s.synced[name] == nil })
	if openedOrClosed || news.missed || len(news.folders)+len(news.changed) > 0 {
		checked = s.rescope() || checked
	}
	for _, w := range s.workspaces {
		if w.stale {
			checked = true
			s.check(ctx, w)
		}
	}
	if checked {
		s.publish(ctx, news.edited)
	}
}

func (s *server) tell(w *workspace, news pending) {
	if news.missed || len(news.edited)+len(news.changed) > 0 {
		w.asked = nil
	}
	if news.missed {
		w.Reset()
	}
	for _, name := range news.edited {
		if d := s.synced[name]; d != nil {
			w.stale = w.Edit(name, d.text) || w.stale
		} else {
			w.stale = w.Revert(name) || w.stale
		}
	}
	for _, name := range news.changed {
		w.stale = (s.synced[name] == nil && w.Changed(name)) || w.stale
	}
	w.stale = w.stale || news.missed
}

func (s *server) check(ctx context.Context, w *workspace) {
	report, err := w.Check(ctx)
	w.stale, w.found = false, nil
	switch failure, located := errors.AsType[*diag.Failure](err); {
	case err == nil:
		w.found, w.failure = report.Diagnostics, ""
	case located:
		w.found = failure.Found
	case !errors.Is(err, tenon.ErrNothingToCheck) && err.Error() != w.failure:
		w.failure = err.Error()
		_ = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "tenon: " + w.failure}) // Only a hang-up fails.
	}
}

// publish sends the findings of each file whose findings or text have changed.
func (s *server) publish(ctx context.Context, edited []string) {
	now := map[string]diag.List{}
	for _, w := range s.workspaces {
		for found := range w.found.ByFile() {
			// A project inside another is in two workspaces, which agree.
			now[found[0].File] = found
		}
	}
	names := slices.Concat(edited, slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(s.published)))
	slices.Sort(names)
	p := s.placer()
	for _, name := range slices.Compact(names) {
		if !slices.Contains(edited, name) && reflect.DeepEqual(now[name], s.published[name]) {
			continue
		}
		params := &protocol.PublishDiagnosticsParams{URI: p.uri(name), Diagnostics: make([]protocol.Diagnostic, len(now[name]))}
		if d := s.synced[name]; d != nil {
			params.Version = protocol.NewOptional(d.version)
		}
		for i := range now[name] {
			params.Diagnostics[i] = p.diagnostic(&now[name][i])
		}
		_ = s.client.PublishDiagnostics(ctx, params) // Only a hang-up fails.
	}
	s.published = now
}

func (p placer) diagnostic(d *diag.Diagnostic) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range: p.rangeOf(d.Location), Code: protocol.String(d.Code), Source: protocol.NewOptional("tenon"), Severity: protocol.DiagnosticSeverityInformation,
		Message: protocol.String(strings.Join(append([]string{d.Summary()}, d.Notes...), "\n")),
	}
	switch d.Severity {
	case diag.Error:
		out.Severity = protocol.DiagnosticSeverityError
	case diag.Warning:
		out.Severity = protocol.DiagnosticSeverityWarning
	}
	for _, related := range d.Related {
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: p.location(related.Location), Message: related.Message})
	}
	return out
}

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, _ error) {
	s.work.Lock()
	defer s.work.Unlock()
	s.catchUp(ctx)
	p := s.placer()
	for _, d := range s.published[s.name(params.TextDocument.URI)] {
		// Any fix on the cursor's lines is offered, since few people put the cursor on the very word.
		if d.Fix != nil && uint32(d.Line-1) <= params.Range.End.Line && uint32(d.EndLine-1) >= params.Range.Start.Line {
			actions = append(actions, &protocol.CodeAction{
				Title: d.Fix.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: new(d.Fix.Safe),
				Diagnostics: []protocol.Diagnostic{p.diagnostic(&d)}, Edit: p.workspaceEdit(d.Fix.Edits),
			})
		}
	}
	return actions, nil
}
