package script

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/tenon/tenon/internal/budget"
	"github.com/tenon/tenon/script/internal/vm"
)

const (
	// workerVariable makes any program that imports this package a worker.
	workerVariable = "TENON_SCRIPT_WORKER"
	// greeting is a worker's first line. The program's other packages may print before it.
	greeting = "tenon script worker\n"
)

// Go cannot stop a goroutine that hangs in a built-in function, so scripts run in
// child processes: more runs of the same executable, which are diverted here
// before main. That way a program has nothing to set up, or to forget.
func init() {
	if os.Getenv(workerVariable) != "" {
		last := serve(bufio.NewReader(os.Stdin), os.Stdout)
		_ = json.NewEncoder(os.Stdout).Encode(reply{Faults: []fault{last}}) // The parent may be gone.
		os.Exit(0)
	}
}

// serve answers each line of in with a line of out, and returns why it stopped.
func serve(in *bufio.Reader, out io.Writer) fault {
	machine, err := load(in, out)
	if refused, ok := errors.AsType[*vm.LoadError](err); ok {
		return fault{Kind: Crash, Message: "the engine cannot load the script: " + refused.Message, Positions: []position{{refused.Line, refused.Column}}}
	} else if err != nil {
		return fault{Kind: Crash, Message: err.Error()}
	}
	ended := make(chan fault)
	go func() { ended <- fault{Kind: Crash, Message: answer(machine, in, out).Error()} }()
	go func() {
		machine.Watch()
		ended <- fault{Kind: Hang, Message: fmt.Sprintf("a built-in function did not return within %v", budget.MaxHangTime)}
	}()
	return <-ended
}

func load(in *bufio.Reader, out io.Writer) (*vm.VM, error) {
	if _, err := io.WriteString(out, "\n"+greeting); err != nil {
		return nil, err
	}
	var code program
	line, err := in.ReadBytes('\n')
	if err = errors.Join(err, json.Unmarshal(line, &code)); err != nil {
		return nil, err
	}
	return vm.New(code.Runtime, code.Script)
}

func answer(machine *vm.VM, in *bufio.Reader, out io.Writer) error {
	for {
		line, err := in.ReadString('\n')
		if err == nil {
			line, err = machine.Run(line)
		}
		if err == nil {
			_, err = io.WriteString(out, line+"\n")
		}
		if err != nil {
			return err
		}
	}
}
