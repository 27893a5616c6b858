package script

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// DefaultFPS is how many frames make a second of game time, unless a [Plan] says otherwise.
const DefaultFPS = 60

// MaxCopies is the most copies that Play places.
const MaxCopies = 10_000

// Plan says how to play a package.
type Plan struct {
	Frames int
	// Seed decides what ctx.random gives.
	Seed int64
	// FPS is DefaultFPS if it is 0.
	FPS float64
	// Copies is 1 if it is 0. The first has the id of the package's root, and the others that with _2, _3 and so on.
	Copies int
	// Overrides, if it exists, is a table of exposed fields that every copy is given.
	Overrides value.Value
	Inputs    []Input
}

// Input is something that the game does after a frame's update. Frame 0 is after onCreate.
type Input struct {
	Frame int
	// Event is the name of an event to emit, with Payload if that is set.
	Event   string
	Payload json.RawMessage
	// Click, in place of Event, is the id of a button to press in the first copy.
	Click string
}

// Result is a whole run. The same package and Plan give the same Result.
type Result struct {
	Frames int   `json:"frames"`
	Seed   int64 `json:"seed"`
	Trace
	// Copies are as onDestroy left them.
	Copies []CopyState `json:"copies"`
}

// Play places copies of a package that has passed [pack.Check], runs them for
// the plan's frames and stops the game. Script errors are in the Result.
func Play(ctx context.Context, pkg *pack.Package, plan Plan) (*Result, error) {
	inputs, err := plan.inputsByFrame()
	if err != nil {
		return nil, err
	}
	world := NewWorld(ctx, plan.Seed)
	defer world.Close()
	copies := plan.copiesOf(pkg)
	if err := world.Place(pkg, copies...); err != nil {
		return nil, err
	}
	err = world.give(inputs[0], copies[0].ID)
	for frame := 1; frame <= plan.Frames && err == nil; frame++ {
		if err = world.Step(1000 / cmp.Or(plan.FPS, DefaultFPS)); err == nil {
			err = world.give(inputs[frame], copies[0].ID)
		}
	}
	if err = cmp.Or(err, world.Stop()); err != nil {
		return nil, err
	}
	states, err := world.Copies()
	return &Result{plan.Frames, plan.Seed, world.TakeTrace(), states}, err
}

func (p Plan) inputsByFrame() (map[int][]Input, error) {
	switch {
	case p.Frames < 0:
		return nil, errors.New("the number of frames cannot be negative")
	case p.Copies < 0 || p.Copies > MaxCopies:
		return nil, fmt.Errorf("the number of copies must be from 1 to %d", MaxCopies)
	case p.FPS != 0 && !(p.FPS >= 1):
		return nil, errors.New("a second has at least one frame")
	}
	inputs := map[int][]Input{}
	for _, input := range p.Inputs {
		if input.Frame < 0 || input.Frame > p.Frames {
			return nil, fmt.Errorf("%q is for frame %d, but the run has frames 0 to %d", cmp.Or(input.Event, input.Click), input.Frame, p.Frames)
		}
		inputs[input.Frame] = append(inputs[input.Frame], input)
	}
	return inputs, nil
}

func (p Plan) copiesOf(pkg *pack.Package) []Copy {
	copies := make([]Copy, max(p.Copies, 1))
	for i := range copies {
		copies[i] = Copy{pkg.Root.Get("id").Text(), p.Overrides}
		if i > 0 {
			copies[i].ID += "_" + strconv.Itoa(i+1)
		}
	}
	return copies
}

func (w *World) give(inputs []Input, copyID string) (err error) {
	for _, input := range inputs {
		switch {
		case input.Click != "":
			err = w.Click(copyID, input.Click)
		case input.Payload != nil:
			err = w.Emit(input.Event, input.Payload)
		default:
			err = w.Emit(input.Event, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
