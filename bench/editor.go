package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// languageServer is tenon lsp, as an editor sees it.
type languageServer struct {
	input  io.WriteCloser
	output *textproto.Reader
}

func (s languageServer) send(message object) {
	message["jsonrpc"] = "2.0"
	body := must(json.Marshal(message))
	must(fmt.Fprintf(s.input, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

// await returns the first message that holds a text.
func (s languageServer) await(text string) []byte {
	for {
		body := make([]byte, must(strconv.Atoi(must(s.output.ReadMIMEHeader()).Get("Content-Length"))))
		if must(io.ReadFull(s.output.R, body)); bytes.Contains(body, []byte(text)) {
			return body
		}
	}
}

func keystrokes(b *bench) {
	dir := b.sceneProject("typed", 200, 250, "entity")
	scene := filepath.Join(dir, "scenes", "level_7.scene.toml")
	process := exec.Command(b.tenon, "lsp")
	process.Dir = dir
	s := languageServer{must(process.StdinPipe()), textproto.NewReader(bufio.NewReader(must(process.StdoutPipe())))}
	check(process.Start())
	s.send(object{"id": 1, "method": "initialize", "params": object{"rootUri": "file://" + dir, "capabilities": object{}}})
	s.await(`"capabilities"`)
	s.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{
		"uri": "file://" + scene, "languageId": "toml", "version": 1, "text": string(must(os.ReadFile(scene))),
	}}})
	s.await(`"version":1`)
	var taken []time.Duration
	for version := 2; version < 202; version++ {
		// Each key makes the first archetype's name a new unknown one, or takes that back.
		change := object{"text": "x", "range": object{"start": object{"line": 5, "character": 13}, "end": object{"line": 5, "character": 13 + version%2}}}
		if version%2 == 1 {
			change["text"] = ""
		}
		start := time.Now()
		s.send(object{"method": "textDocument/didChange", "params": object{"textDocument": object{"uri": "file://" + scene, "version": version}, "contentChanges": []object{change}}})
		published := s.await(fmt.Sprintf(`"version":%d`, version))
		if taken = append(taken, time.Since(start)); bytes.Contains(published, []byte("unknown-archetype")) != (version%2 == 0) {
			check(fmt.Errorf("version %d gives %s", version, published))
		}
	}
	check(s.input.Close())
	check(process.Wait())
	slices.Sort(taken)
	faster("a keystroke to its findings, among 50,000 entities", taken[len(taken)/2], "a full check", b.time(run(dir, b.tenon, "check"))[0], 20)
}
