package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/disk"
	"github.com/tenon/tenon/internal/syntax/lua"
)

// tokenising returns the floor of work on a file or folder: to list, read and tokenise it on every core.
func (b *bench) tokenising(dir, path string) func() time.Duration {
	return func() time.Duration {
		return b.time(call{do: func() {
			var names []string
			check(filepath.WalkDir(filepath.Join(dir, path), func(name string, entry fs.DirEntry, err error) error {
				if err == nil && !entry.IsDir() {
					names = append(names, name)
				}
				return err
			}))
			var workers sync.WaitGroup
			for share := range slices.Chunk(names, len(names)/runtime.GOMAXPROCS(0)+1) {
				workers.Go(func() { tokenise(share) })
			}
			workers.Wait()
		}})[0]
	}
}

// started is tokenising for a whole process, which must also start.
func (b *bench) started(dir string, path string) func() time.Duration {
	return func() time.Duration {
		if b.emptyStart == 0 {
			b.emptyStart = b.time(run(dir, b.peer("empty")))[0]
		}
		return b.emptyStart + b.tokenising(dir, path)()
	}
}

func tokenise(names []string) {
	var (
		buffer  bytes.Buffer
		parser  unstable.Parser
		decoder jsontext.Decoder
	)
	for _, name := range names {
		file := must(new(disk.FS).Open(name))
		buffer.Reset()
		buffer.Grow(int(must(file.Stat()).Size()) + bytes.MinRead)
		must(buffer.ReadFrom(file))
		check(file.Close())
		switch filepath.Ext(name) {
		case ".toml":
			parser.Reset(bytes.TrimPrefix(buffer.Bytes(), []byte("\ufeff")))
			for parser.NextExpression() {
				continue
			}
			check(parser.Error())
		case ".json":
			decoder.Reset(&buffer)
			check(decoder.SkipValue())
		case ".lua":
			_, found := lua.Parse(&diag.Source{Name: name, Text: buffer.Bytes()})
			clean(found)
		}
	}
}

// writing returns the time to write the files that match a pattern anew, without waiting for the disk.
func (b *bench) writing(dir, pattern string) time.Duration {
	if pattern == "" {
		return 0
	}
	var texts [][]byte
	for _, name := range must(filepath.Glob(filepath.Join(dir, pattern))) {
		texts = append(texts, must(os.ReadFile(name)))
	}
	return b.time(call{before: func() { dir = b.folder("written") }, do: func() {
		for i, text := range texts {
			check(os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), text, 0o666))
		}
	}})[0]
}

// syncedWrite is the least that a change which must survive a crash takes.
func syncedWrite(dir string) {
	file := must(os.OpenFile(filepath.Join(dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666))
	must(file.WriteString("change"))
	check(errors.Join(file.Sync(), file.Close()))
}
