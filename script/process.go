package script

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/tenon/tenon/internal/toolchain"
)

// maxStartTime is how long a worker may take to greet.
const maxStartTime = 30 * time.Second

var runtimeBundle = sync.OnceValues(toolchain.BundleSandbox)

// process is the parent's end of a worker. Commands and replies alternate.
type process struct {
	command *exec.Cmd
	in      *json.Encoder
	out     *bufio.Reader
}

// startProcess starts a worker for a compiled script. It is killed when ctx ends.
func startProcess(ctx context.Context, script string) (*process, error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program, to run scripts in a child of it: %w", err)
	}
	command := exec.CommandContext(ctx, executable)
	command.Env = append(os.Environ(), workerVariable+"=1")
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return nil, fmt.Errorf("start a child process for scripts: %w", err)
	}
	p := &process{command, json.NewEncoder(in), bufio.NewReader(out)}
	bundle, err := runtimeBundle()
	if err == nil {
		err = p.awaitGreeting(out)
	}
	if err == nil {
		err = p.in.Encode(program{bundle, script})
	}
	if err != nil {
		p.stop()
		return nil, errors.Join(ctx.Err(), err)
	}
	return p, nil
}

func (p *process) awaitGreeting(out io.Closer) error {
	defer time.AfterFunc(maxStartTime, func() { out.Close() }).Stop()
	for {
		line, err := p.out.ReadString('\n')
		if err != nil {
			return fmt.Errorf("%s did not start as a script worker; package script must be linked into the executable, "+
				"not into a plugin or shared library", p.command.Path)
		}
		if line == greeting {
			return nil
		}
	}
}

// send leaves a failure to receive: a worker that has ended may have left a last reply that says why.
func (p *process) send(c command) { _ = p.in.Encode(c) }

func (p *process) receive() reply {
	var r reply
	line, err := p.out.ReadBytes('\n')
	if err != nil || json.Unmarshal(line, &r) != nil {
		return reply{Faults: []fault{{Kind: Crash, Message: "the script's process ended unexpectedly"}}}
	}
	return r
}

func (p *process) stop() {
	// Either fails only because the process has been ended, which is the aim.
	_ = p.command.Process.Kill()
	_ = p.command.Wait()
}
