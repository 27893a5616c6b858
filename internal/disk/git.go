package disk

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tenon/tenon/internal/fspath"
)

// Revision is the working directory as it was at a git revision. It takes the same names as
// [FS], and leaves to that what git does not hold: files outside the repository or in a submodule.
type Revision struct {
	disk *FS
	// top is the repository's folder, and entries its files and folders by their paths from there.
	top     string
	entries map[string]*gitEntry

	// A file is fetched only when it is opened, since most of a game is art.
	mutex    sync.Mutex
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// gitEntry is a file or folder of a revision, and its own description.
type gitEntry struct {
	name, hash string
	size       int64
	mode       fs.FileMode
	submodule  bool
	children   []fs.DirEntry
}

func (e *gitEntry) Name() string      { return e.name }
func (e *gitEntry) Size() int64       { return e.size }
func (e *gitEntry) Mode() fs.FileMode { return e.mode }
func (*gitEntry) ModTime() time.Time  { return time.Time{} }
func (e *gitEntry) IsDir() bool       { return e.mode.IsDir() }
func (*gitEntry) Sys() any            { return nil }

type gitFile struct {
	*bytes.Reader
	entry *gitEntry
}

func (f gitFile) Stat() (fs.FileInfo, error) { return f.entry, nil }
func (gitFile) Close() error                 { return nil }

func git(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimPrefix(strings.TrimSpace(string(exit.Stderr)), "fatal: "))
	}
	return string(out), err
}

// At opens a revision of the git repository around dir. Close it when done.
func (f *FS) At(ctx context.Context, dir, revision string) (*Revision, error) {
	up, err := git(ctx, dir, "rev-parse", "--show-cdup")
	if err != nil {
		return nil, err
	}
	listing, err := git(ctx, dir, "ls-tree", "-r", "-t", "-l", "-z", "--full-tree", "--end-of-options", revision)
	if err != nil {
		return nil, err
	}
	r := &Revision{disk: f, top: fspath.Join(f, dir, strings.TrimSpace(up)), entries: map[string]*gitEntry{".": {name: ".", mode: fs.ModeDir}}}
	for line := range strings.SplitSeq(listing, "\x00") {
		r.list(line)
	}
	r.process = exec.CommandContext(ctx, "git", "-C", dir, "cat-file", "--batch")
	replies, err := r.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if r.requests, err = r.process.StdinPipe(); err != nil {
		return nil, err
	}
	r.replies = bufio.NewReader(replies)
	return r, r.process.Start()
}

// list takes a line of ls-tree: "MODE TYPE HASH SIZE\tPATH". A folder comes before what it holds.
func (r *Revision) list(line string) {
	head, name, _ := strings.Cut(line, "\t")
	fields, parent := strings.Fields(head), r.entries[path.Dir(name)]
	if len(fields) != 4 || parent == nil {
		return
	}
	e := &gitEntry{name: path.Base(name), hash: fields[2], submodule: fields[1] == "commit"}
	e.size, _ = strconv.ParseInt(fields[3], 10, 64) // A folder has none.
	if fields[1] != "blob" {
		e.mode = fs.ModeDir
	} else if fields[0] == "120000" {
		e.mode = fs.ModeSymlink
	}
	r.entries[name], parent.children = e, append(parent.children, fs.FileInfoToDirEntry(e))
}

// Close ends the git process.
func (r *Revision) Close() error { return errors.Join(r.requests.Close(), r.process.Wait()) }

func (r *Revision) read(e *gitEntry) ([]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, err := io.WriteString(r.requests, e.hash+"\n"); err != nil {
		return nil, err
	}
	if header, err := r.replies.ReadString('\n'); err != nil || !strings.Contains(header, " blob ") {
		return nil, errors.Join(fmt.Errorf("git does not have the object %s", e.hash), err)
	}
	text := make([]byte, e.size+1) // A line end follows.
	_, err := io.ReadFull(r.replies, text)
	return text[:e.size], err
}

// find follows links to a name's entry. For what git does not hold, it returns the name on disk instead.
func (r *Revision) find(name string, links int) (e *gitEntry, onDisk string, err error) {
	rest := fspath.Rel(r, r.top, name)
	if !fs.ValidPath(rest) || rest == ".git" {
		return nil, name, nil
	}
	for at := "."; rest != ""; {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		at = path.Join(at, step)
		switch e = r.entries[at]; {
		case e == nil || links > fspath.MaxLinks:
			return nil, "", &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		case e.submodule:
			return nil, name, nil
		case e.mode == fs.ModeSymlink:
			target, err := r.read(e)
			if err != nil {
				return nil, "", err
			}
			return r.find(fspath.Join(r, fspath.Join(r, fspath.Join(r, r.top, path.Dir(at)), string(target)), rest), links+1)
		}
	}
	return e, "", nil
}

// WorkingDir makes Revision a [fspath.Relative].
func (r *Revision) WorkingDir() string { return r.disk.WorkingDir() }

// Open opens a file for reading.
func (r *Revision) Open(name string) (fs.File, error) {
	e, onDisk, err := r.find(name, 0)
	if onDisk != "" {
		return r.disk.Open(onDisk)
	}
	var text []byte
	if err == nil && !e.IsDir() {
		text, err = r.read(e)
	}
	if err != nil {
		return nil, err
	}
	return gitFile{bytes.NewReader(text), e}, nil
}

// Stat describes a file, following links.
func (r *Revision) Stat(name string) (fs.FileInfo, error) {
	e, onDisk, err := r.find(name, 0)
	if onDisk != "" {
		return r.disk.Stat(onDisk)
	} else if err != nil {
		return nil, err
	}
	return e, nil
}

// link returns the entry of a symbolic link that git holds, or nil.
func (r *Revision) link(name string) *gitEntry {
	if e := r.entries[fspath.Rel(r, r.top, name)]; e != nil && e.mode == fs.ModeSymlink {
		return e
	}
	return nil
}

// Lstat describes a file or a link.
func (r *Revision) Lstat(name string) (fs.FileInfo, error) {
	if e := r.link(name); e != nil {
		return e, nil
	}
	return r.Stat(name)
}

// ReadLink returns where a link leads.
func (r *Revision) ReadLink(name string) (string, error) {
	if e := r.link(name); e != nil {
		target, err := r.read(e)
		return string(target), err
	}
	if _, onDisk, _ := r.find(name, 0); onDisk != "" {
		return r.disk.ReadLink(onDisk)
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

// ReadDir lists a folder by name.
func (r *Revision) ReadDir(name string) ([]fs.DirEntry, error) {
	e, onDisk, err := r.find(name, 0)
	if onDisk != "" {
		return r.disk.ReadDir(onDisk)
	} else if err != nil {
		return nil, err
	}
	return slices.SortedFunc(slices.Values(e.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }), nil
}
