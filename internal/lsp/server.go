// Package lsp is the language server. It keeps the editor's texts and speaks the
// protocol; the findings come from a Workspace, and the answers from package editor.
package lsp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tenon/tenon"
	"github.com/tenon/tenon/internal/watch"
)

type server struct {
	protocol.UnimplementedServer
	fsys     fs.FS
	options  tenon.Options
	version  string
	client   protocol.Client
	encoding protocol.PositionEncodingKind
	watcher  *watch.Watcher
	// wake tells the checker that something is pending.
	wake chan struct{}
	exit context.CancelFunc

	// texts guards what the editor has sent, and is never held for long, so that typing never waits for a check.
	texts   sync.Mutex
	open    map[string]*document
	pending pending
	// shutDown is set once the editor has asked, and only read after the last message.
	shutDown bool

	// work guards the workspaces, and what has been published of them.
	work sync.Mutex
	projects
}

// document is a file that is open in the editor. It is replaced, and never changed.
type document struct {
	uri     uri.URI
	version int32
	text    []byte
}

// pending is what has happened since the workspaces were last told.
type pending struct {
	folders, edited, changed []string
	missed                   bool
}

type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// Serve answers one editor until it exits or hangs up. fsys must take names from a working directory.
func Serve(ctx context.Context, fsys fs.FS, options tenon.Options, version string, stream io.ReadWriteCloser) error {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s := &server{
		fsys: fsys, options: options, version: version, client: protocol.ClientDispatcher(conn),
		encoding: protocol.PositionEncodingKindUTF16, wake: make(chan struct{}, 1), open: map[string]*document{}, projects: newProjects(),
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, s.exit = context.WithCancel(ctx)
	defer s.exit()
	// Where the system has no watches left, saves in the editor are still seen.
	if watcher, err := watch.New(fsys); err == nil {
		defer watcher.Close()
		s.watcher = watcher
		background.Go(func() { s.watchDisk(ctx) })
	}
	background.Go(func() { s.keepChecking(ctx) })
	// Messages are handled in turn, since each edit builds on the last.
	conn.Go(ctx, serving(ctx, protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
		return conn.Err()
	case <-ctx.Done():
	}
	s.texts.Lock()
	defer s.texts.Unlock()
	if !s.shutDown {
		return errors.New("the editor exited without a shutdown")
	}
	return nil
}

// serving runs a handler in the server's context. A request's own is recycled once it is answered,
// and a context that a check had derived from it would then crash the program.
func serving(ctx context.Context, handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(_ context.Context, req *jsonrpc2.Request) (any, error) {
		if req.IsCall() {
			return handler(ctx, req)
		}
		// The error of an unknown notification would end the connection, and editors send $/cancelRequest all the time.
		_, _ = handler(ctx, req)
		return nil, nil
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if general := params.Capabilities.General; general != nil {
		if i := slices.IndexFunc(general.PositionEncodings, isKnownEncoding); i >= 0 {
			s.encoding = general.PositionEncodings[i]
		}
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Many editors send only this.
		folders = append(folders, protocol.WorkspaceFolder{URI: *root})
	}
	s.texts.Lock()
	defer s.texts.Unlock()
	for _, folder := range folders {
		if folder.URI.IsFile() {
			s.pending.folders = append(s.pending.folders, s.name(folder.URI))
		}
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tenon", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding:   s.encoding,
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`, "'", "["}},
			RenameProvider:     &protocol.RenameOptions{PrepareProvider: new(true)},
			HoverProvider:      yes, DefinitionProvider: yes, ReferencesProvider: yes, CodeActionProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes,
		},
	}, nil
}

// post changes what is pending, and wakes the checker.
func (s *server) post(change func()) error {
	s.texts.Lock()
	defer s.texts.Unlock()
	change()
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	return s.post(func() {})
}

func (s *server) Shutdown(context.Context) error { return s.post(func() { s.shutDown = true }) }

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

// setDocument replaces an open document with what a function makes of it. nil is closed.
func (s *server) setDocument(at uri.URI, replace func(old *document) *document) error {
	if !at.IsFile() {
		return nil
	}
	return s.post(func() {
		name := s.name(at)
		if s.open[name] = replace(s.open[name]); s.open[name] == nil {
			delete(s.open, name)
		}
		s.pending.edited = append(s.pending.edited, name)
	})
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	return s.setDocument(item.URI, func(*document) *document { return &document{item.URI, item.Version, []byte(item.Text)} })
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	return s.setDocument(params.TextDocument.URI, func(old *document) *document {
		if old == nil {
			return nil
		}
		text := old.text
		for _, change := range params.ContentChanges {
			switch change := change.(type) {
			case *protocol.TextDocumentContentChangePartial:
				start := s.offset(text, change.Range.Start)
				text = slices.Concat(text[:start], []byte(change.Text), text[max(start, s.offset(text, change.Range.End)):])
			case *protocol.TextDocumentContentChangeWholeDocument:
				text = []byte(change.Text)
			}
		}
		return &document{old.uri, params.TextDocument.Version, text}
	})
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	return s.setDocument(params.TextDocument.URI, func(*document) *document { return nil })
}

// DidSave has nothing to do: the saved text is the one that is being checked.
func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error { return nil }

func (s *server) DidChangeWatchedFiles(_ context.Context, params *protocol.DidChangeWatchedFilesParams) error {
	return s.post(func() {
		for _, change := range params.Changes {
			s.pending.changed = append(s.pending.changed, s.name(change.URI))
		}
	})
}

func (s *server) watchDisk(ctx context.Context) {
	for {
		names, err := s.watcher.Next(ctx)
		if ctx.Err() != nil || errors.Is(err, fs.ErrClosed) {
			return
		}
		_ = s.post(func() {
			s.pending.changed = append(s.pending.changed, names...)
			s.pending.missed = s.pending.missed || errors.Is(err, watch.ErrMissed)
		})
	}
}

func (s *server) keepChecking(ctx context.Context) {
	for {
		select {
		case <-s.wake:
			s.work.Lock()
			s.catchUp(ctx)
			s.work.Unlock()
		case <-ctx.Done():
			return
		}
	}
}
