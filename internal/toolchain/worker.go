package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"time"

	"github.com/tenon/tenon/diag"
)

const (
	// maxCompileTime is hundreds of times what the longest ordinary script takes.
	maxCompileTime  = 5 * time.Second
	maxCompileStack = 128 << 20

	// workerVariable makes any program that imports this package compile its input, before main.
	workerVariable = "TENON_COMPILE_WORKER"
	// answerMark comes before a worker's answer. The program's other packages may print before it.
	answerMark = "\x00tenon compiled\x00"
)

type answer struct {
	Compiled Compiled
	Found    diag.List
}

func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	debug.SetMaxStack(maxCompileStack)
	var source diag.Source
	if err := gob.NewDecoder(os.Stdin).Decode(&source); err != nil {
		os.Exit(1)
	}
	compiled, found := Compile(&source)
	fmt.Print(answerMark)
	_ = gob.NewEncoder(os.Stdout).Encode(answer{compiled, found}) // The parent may be gone.
	os.Exit(0)
}

// CompileApart is [Compile] for a script that has not been checked before. esbuild cannot be stopped, and deep
// nesting takes it hours or overflows its stack, so it runs in a child process, which may end in a [*LimitError].
func CompileApart(ctx context.Context, source *diag.Source) (Compiled, diag.List, error) {
	executable, err := os.Executable()
	if err != nil {
		return Compiled{}, nil, fmt.Errorf("find this program, to compile a script in a child of it: %w", err)
	}
	var input bytes.Buffer
	if err := gob.NewEncoder(&input).Encode(source); err != nil {
		return Compiled{}, nil, err
	}
	output, err := runPatiently(ctx, maxCompileTime, func(ctx context.Context) *exec.Cmd {
		command := exec.CommandContext(ctx, executable)
		command.Env, command.Stdin = append(os.Environ(), workerVariable+"=1"), bytes.NewReader(input.Bytes())
		return command
	})
	_, encoded, answered := bytes.Cut(output, []byte(answerMark))
	switch {
	case answered:
		var a answer
		err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&a)
		return a.Compiled, a.Found, err
	case bytes.Contains(output, []byte("stack overflow")):
		return Compiled{}, nil, &LimitError{fmt.Sprintf("%d MiB of stack", maxCompileStack>>20)}
	default:
		return Compiled{}, nil, fmt.Errorf("compile %s: %w", source.Name, cmp.Or(err, io.ErrUnexpectedEOF))
	}
}
