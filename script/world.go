// Package script runs components without a screen: their scripts, timers,
// events and buttons. [Play] runs one package for so many frames, and a [World]
// runs any copies of any packages, a frame at a time.
//
// The runtime is the TypeScript in web/sandbox, inside QuickJS. Each package
// gets a VM in a child process, which is the program's own executable run again.
// There is nothing to set up: the child never reaches main, although the init
// functions of packages that are initialised before this one run in it too.
package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// World is copies of components that share game time and events. The same seed
// and the same calls give the same results. It is for one goroutine at a time.
//
// A script's failure goes into the [Trace]. Methods return an error only when
// they are misused or cannot work, as when the world's context has ended.
type World struct {
	ctx        context.Context
	seed       int64
	frame      int
	components []*component
	copies     []*placed
	byID       map[string]*placed
	// undelivered holds the events that have been emitted since the last delivery.
	undelivered []gameEvent
	trace       Trace
}

// placed is a copy, as last collected from its VM.
type placed struct {
	CopyState
	component *component
}

// Copy is a copy to place.
type Copy struct {
	// ID is unique in the world.
	ID string
	// Overrides, if it exists, is a table of the exposed fields that this copy changes, by "objectId.field".
	Overrides value.Value
}

// NewWorld returns an empty world. Its processes end with ctx, or on [World.Close].
func NewWorld(ctx context.Context, seed int64) *World {
	w := &World{ctx: ctx, seed: seed, byID: map[string]*placed{}}
	w.TakeTrace()
	return w
}

// Close ends the world's processes. It runs no hook: see [World.Stop].
func (w *World) Close() {
	for _, c := range w.components {
		c.stop()
	}
}

// Place builds copies of a package that has passed [pack.Check], and runs their
// onCreate. What they emit is delivered with the next event or frame, so that
// copies that are placed later hear it too.
func (w *World) Place(pkg *pack.Package, copies ...Copy) error {
	created, err := w.describe(pkg, copies)
	if err != nil {
		return err
	}
	c, err := w.componentFor(pkg)
	if err != nil {
		return err
	}
	for _, added := range copies {
		state := CopyState{ID: added.ID, Component: pkg.Name, Stopped: c.process == nil, Objects: map[string]json.RawMessage{}}
		w.byID[added.ID] = &placed{CopyState: state, component: c}
		w.copies = append(w.copies, w.byID[added.ID])
	}
	return w.ask(command{Do: "create", Copies: created}, c)
}

func (w *World) describe(pkg *pack.Package, copies []Copy) ([]newCopy, error) {
	created := make([]newCopy, len(copies))
	ids := make(map[string]bool, len(copies))
	for i, added := range copies {
		if added.ID == "" || ids[added.ID] || w.byID[added.ID] != nil {
			return nil, fmt.Errorf("a copy needs an id of its own, and %q is not free", added.ID)
		}
		overrides, found := pkg.Overrides(added.Overrides)
		if len(found) > 0 {
			return nil, &OverrideError{added.ID, found}
		}
		text, err := overrides.MarshalJSON()
		if err != nil {
			return nil, err
		}
		ids[added.ID], created[i] = true, newCopy{added.ID, text}
	}
	return created, nil
}

func (w *World) componentFor(pkg *pack.Package) (*component, error) {
	if i := slices.IndexFunc(w.components, func(c *component) bool { return c.pkg == pkg }); i >= 0 {
		return w.components[i], nil
	}
	load, err := loadCommand(pkg, w.seed)
	if err != nil {
		return nil, err
	}
	c, err := startComponent(w.ctx, pkg)
	if err != nil {
		return nil, err
	}
	w.components = append(w.components, c)
	return c, w.ask(load, c)
}

// Step runs one frame: due timers and onUpdate for each copy, and then the events that they emit.
func (w *World) Step(dtMs float64) error {
	if !(dtMs >= 0) || math.IsInf(dtMs, 0) {
		return fmt.Errorf("a frame cannot last %v ms", dtMs)
	}
	if err := w.settle(); err != nil {
		return err
	}
	w.frame++
	return errors.Join(w.ask(command{Do: "update", DtMs: &dtMs}, w.components...), w.settle())
}

// Emit sends an event from the game to every copy. The payload is nil or anything that encodes as JSON.
func (w *World) Emit(name string, payload any) error {
	event := gameEvent{Name: name}
	if payload != nil {
		text, err := json.Marshal(payload)
		if err != nil {
			return fmt.Errorf("the payload of %q: %w", name, err)
		}
		event.Payload = string(text)
	}
	w.addEvent(event)
	return w.settle()
}

// Click presses one of a copy's buttons. A button that is disabled, hidden or within something hidden does nothing.
func (w *World) Click(copyID, objectID string) error {
	target := w.byID[copyID]
	if target == nil {
		return fmt.Errorf("there is no copy %q", copyID)
	}
	if err := checkButton(target.component.pkg, objectID); err != nil {
		return err
	}
	// The runtime knows each object but not their tree, which is the business of whatever draws them.
	if err := w.ask(command{Do: "collect"}, target.component); err != nil || !target.shows(objectID) {
		return errors.Join(err, w.settle())
	}
	return errors.Join(w.ask(command{Do: "click", Copy: copyID, Object: objectID}, target.component), w.settle())
}

// shows reports whether an object of the copy is visible, along with all that hold it.
func (p *placed) shows(id string) bool {
	hasID := func(object value.Value) bool { return object.Get("id").Text() == id }
	return !slices.ContainsFunc(pack.Objects(p.component.pkg.Root), func(object value.Value) bool {
		var state struct{ Visible bool }
		_ = json.Unmarshal(p.Objects[object.Get("id").Text()], &state) // What has no state is not shown.
		return !state.Visible && slices.ContainsFunc(pack.Objects(object), hasID)
	})
}

// Stop ends the game: it runs onDestroy for every copy. Their last states stay readable.
func (w *World) Stop() error {
	if err := w.settle(); err != nil {
		return err
	}
	ids := map[*component][]string{}
	for _, p := range w.copies {
		ids[p.component] = append(ids[p.component], p.ID)
	}
	for _, c := range w.components {
		if err := w.ask(command{Do: "destroy", IDs: append([]string{}, ids[c]...)}, c); err != nil {
			return err
		}
	}
	w.undelivered = nil
	return nil
}

// Copies returns the state of every copy, in the order they were placed.
func (w *World) Copies() ([]CopyState, error) {
	if err := w.ask(command{Do: "collect"}, w.components...); err != nil {
		return nil, err
	}
	states := make([]CopyState, len(w.copies))
	for i, p := range w.copies {
		states[i] = p.CopyState
		if states[i].Objects = maps.Clone(p.Objects); p.component.lost {
			states[i].Objects = nil
		}
	}
	return states, nil
}

// TakeTrace returns what has happened since it was last called.
func (w *World) TakeTrace() Trace {
	trace := w.trace
	w.trace = Trace{[]Event{}, []Action{}, []Error{}}
	return trace
}
