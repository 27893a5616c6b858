package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/textproto"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// languageServer is tenon lsp, as an editor with one open file sees it.
type languageServer struct {
	daemon
	input     io.Writer
	uri, text string
	// serial numbers the requests, and the file's versions.
	serial int
}

func (b *bench) startLanguageServer(dir, name string) *languageServer {
	process := b.cli(dir, "lsp").process()
	s := &languageServer{uri: "file://" + filepath.Join(dir, name), text: read(dir, name), input: must(process.StdinPipe())}
	s.daemon = daemon{process, bufio.NewReader(must(process.StdoutPipe()))}
	check(process.Start())
	s.ask("initialize", object{"rootUri": "file://" + dir, "capabilities": object{}}, "capabilities")
	s.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": s.uri, "languageId": "toml", "version": s.serial, "text": s.text}}})
	s.receive(fmt.Sprintf(`"version":%d`, s.serial))
	return s
}

func (s *languageServer) send(message object) {
	message["jsonrpc"] = "2.0"
	body := must(json.Marshal(message))
	must(fmt.Fprintf(s.input, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

// receive returns the first message that holds a text.
func (s *languageServer) receive(text string) []byte {
	for {
		body := make([]byte, must(strconv.Atoi(must(textproto.NewReader(s.printed).ReadMIMEHeader()).Get("Content-Length"))))
		if must(io.ReadFull(s.printed, body)); bytes.Contains(body, []byte(text)) {
			return body
		}
	}
}

// ask makes a request, whose answer must hold a text.
func (s *languageServer) ask(method string, params object, want string) {
	s.serial++
	s.send(object{"id": s.serial, "method": method, "params": params})
	if answer := s.receive(fmt.Sprintf(`"id":%d`, s.serial)); !bytes.Contains(answer, []byte(want)) || bytes.Contains(answer, []byte(`"error":`)) {
		log.Panicf("%s gives %.500s", method, answer)
	}
}

// position returns the place just after the first occurrence of a text.
func (s *languageServer) position(after string) object {
	before := s.text[:strings.Index(s.text, after)+len(after)]
	return object{"line": strings.Count(before, "\n"), "character": len(before) - strings.LastIndex(before, "\n") - 1}
}

// typing returns a call that in turn types a letter after a text, which must give a finding, and takes it back.
func (s *languageServer) typing(after, finding string) call {
	start, end, typed := s.position(after), s.position(after), false
	end["character"] = start["character"].(int) + 1
	return call{pid: s.pid(), do: func() {
		change := object{"text": "", "range": object{"start": start, "end": end}}
		if typed = !typed; typed {
			change = object{"text": "x", "range": object{"start": start, "end": start}}
		}
		s.serial++
		s.send(object{"method": "textDocument/didChange", "params": object{"textDocument": object{"uri": s.uri, "version": s.serial}, "contentChanges": []object{change}}})
		if published := s.receive(fmt.Sprintf(`"version":%d`, s.serial)); bytes.Contains(published, []byte(finding)) != typed {
			log.Panicf("a key gives %.500s", published)
		}
	}}
}

func keystrokes(b *bench) {
	dir := b.sceneProject("typed", 200, 250, "entity")
	s := b.startLanguageServer(dir, "scenes/level_7.scene.toml")
	defer s.stop()
	b.faster("a keystroke to its findings, among 50,000 entities", b.time(s.typing(`archetype = "`, "unknown-archetype"))[0],
		"a full check", b.time(b.cli(dir, "check"))[0], 20)
}

func languageRequests(b *bench) {
	start := func(dir, name string) *languageServer {
		s := b.startLanguageServer(dir, name)
		b.stopLater(s.stop)
		return s
	}
	b.survey("entities", 25, 2500, func(entities int) []job {
		dir := b.project(entities, hugeScene)
		return b.fileRequests(start(dir, oneScene), dir)
	})
	b.survey("scenes", 2, 200, func(scenes int) []job {
		dir := b.sceneProject(fmt.Sprint("scenes", scenes), scenes, 250, "entity")
		return b.projectRequests(start(dir, "scenes/level_0.scene.toml"), start(dir, gameSchemas), dir)
	})
	b.survey("data files", 10, 1000, func(count int) []job {
		dir := b.itemProject(count)
		s := start(dir, "items/item_0.json")
		return []job{
			s.job("completion of an id", "textDocument/completion", `"upgrades_to": "`, nil, "item_1", nil),
			s.job("references to an id", "textDocument/references", `"upgrades_to": "i`, nil, "item_0.json", b.tokenising(dir, ".")),
			{"a keystroke", s.typing(`"upgrades_to": "`, "unknown-reference"), nil},
		}
	})
	b.survey("Lua files of 500", 1, 20, func(files int) []job {
		dir := b.luaProject(files, "", plainPair)
		return []job{{"a keystroke", start(dir, "content/part_00.lua").typing(`category = "`, "bad-enum-value"), b.tokenising(dir, ".")}}
	})
}

// job returns a request about the place after a text.
func (s *languageServer) job(name, method, after string, params object, want string, floor func() time.Duration) job {
	if params == nil {
		params = object{}
	}
	at := s.position(after)
	params["textDocument"], params["position"], params["range"] = object{"uri": s.uri}, at, object{"start": at, "end": at}
	params["context"] = object{"includeDeclaration": true, "triggerKind": 1, "diagnostics": []object{}}
	return job{name, call{pid: s.pid(), do: func() { s.ask(method, params, want) }}, floor}
}

func (b *bench) fileRequests(s *languageServer, dir string) []job {
	const parent, field = `parent = "e`, "\nmax_h"
	floor := b.tokenising(dir, oneScene)
	return []job{
		s.job("completion of a field", "textDocument/completion", field, nil, "max_hp", floor),
		s.job("completion of an entity", "textDocument/completion", parent, nil, "entity_2", floor),
		s.job("hover", "textDocument/hover", field, nil, "i32", floor),
		s.job("definition", "textDocument/definition", parent, nil, "range", floor),
		s.job("references to an entity", "textDocument/references", parent, nil, "range", floor),
		s.job("prepare to rename", "textDocument/prepareRename", parent, nil, "entity_0", floor),
		s.job("rename an entity", "textDocument/rename", parent, object{"newName": "origin"}, "origin", floor),
		s.job("symbols of a file", "textDocument/documentSymbol", parent, nil, "entity_2", floor),
		s.job("quick fixes", "textDocument/codeAction", parent, nil, "result", nil),
		{"a keystroke", s.typing(`archetype = "`, "unknown-archetype"), floor},
	}
}

func (b *bench) projectRequests(scene, schemas *languageServer, dir string) []job {
	const field = "\nmax_h"
	floor := b.tokenising(dir, ".")
	return []job{
		{"from the start to the first findings", measurement(func() (time.Duration, float64) {
			start := time.Now()
			s := b.startLanguageServer(dir, gameSchemas)
			defer s.stop()
			return time.Since(start), peakOf(s.pid())
		}), b.started(dir, ".")},
		scene.job("references to a field", "textDocument/references", field, nil, "level_1", floor),
		scene.job("rename a field", "textDocument/rename", field, object{"newName": "vigour"}, "level_1", floor),
		scene.job("search the symbols", "workspace/symbol", field, object{"query": "no such name"}, "[]", floor),
		{"a keystroke in a scene", scene.typing(`archetype = "`, "unknown-archetype"), b.tokenising(dir, "scenes/level_0.scene.toml")},
		{"a keystroke in a schema", schemas.typing(`"guard", "cult"], default = "`, "bad-"), floor},
	}
}
