package toolchain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tenon/tenon/diag"
)

// roleVariable makes the test's executable stand in for a compiler.
const roleVariable = "TENON_TEST_COMPILER"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "waits":
		time.Sleep(time.Hour)
	case "works":
		sha256.Sum256(make([]byte, 64<<20))
		os.Exit(1)
	case "hoards":
		held := bytes.Repeat([]byte{1}, 128<<20)
		time.Sleep(time.Minute)
		runtime.KeepAlive(held)
	case "answers":
		fmt.Print("done")
	default:
		m.Run()
	}
}

func standIn(ctx context.Context, role string) *exec.Cmd {
	command := exec.CommandContext(ctx, os.Args[0])
	command.Env = append(os.Environ(), roleVariable+"="+role)
	return command
}

func TestACompilerThatGotNoProcessorIsRunAgain(t *testing.T) {
	attempts := 0
	output, err := runPatiently(t.Context(), 2*time.Second, func(ctx context.Context) *exec.Cmd {
		if attempts++; attempts == 1 {
			return standIn(ctx, "waits")
		}
		return standIn(t.Context(), "answers")
	})
	if !strings.HasPrefix(string(output), "done") || err != nil || attempts != 2 {
		t.Errorf("got %q, %v after %d attempts", output, err, attempts)
	}
}

func TestACompilerThatWorkedPastTheLimitIsTooSlow(t *testing.T) {
	_, err := runPatiently(t.Context(), time.Nanosecond, func(context.Context) *exec.Cmd { return standIn(t.Context(), "works") })
	if !errors.As(err, new(*LimitError)) {
		t.Errorf("got %v", err)
	}
}

func TestACompilerThatHoldsTooMuchIsEnded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("memory is watched only on Linux")
	}
	if _, err := runWithin(standIn(t.Context(), "hoards"), 64<<20); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestDeepStatementsCompileToOutputInProportion(t *testing.T) {
	const depth = 8000
	compiled, found := Compile(&diag.Source{Name: "a.ts", Text: []byte(strings.Repeat("if(a)", depth) + "b();")})
	if size := len(compiled.JavaScript); len(found) > 0 || size > 4*depth*longestLine {
		t.Errorf("%d bytes, %v", size, found)
	}
}
