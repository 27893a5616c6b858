package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/budget"
	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// ask gives a command to components, which work on it side by side. Their
// replies are taken in the order given, so timing cannot change a trace.
func (w *World) ask(c command, components ...*component) error {
	for _, target := range components {
		if target.process != nil {
			target.process.send(c)
		}
	}
	for _, target := range components {
		if target.process == nil {
			continue
		}
		r := target.process.receive()
		if err := w.ctx.Err(); err != nil {
			return err
		}
		w.record(target, r)
	}
	return nil
}

// settle delivers events until they cause no more. The runtime ends storms.
func (w *World) settle() error {
	for len(w.undelivered) > 0 {
		events := w.undelivered
		w.undelivered = nil
		if err := w.ask(command{Do: "deliver", Events: events}, w.components...); err != nil {
			return err
		}
	}
	return nil
}

func (w *World) addEvent(event gameEvent) {
	w.undelivered = append(w.undelivered, event)
	w.trace.Events = append(w.trace.Events, Event{w.frame, event.Copy, event.Name, rawJSON(event.Payload)})
}

func rawJSON(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

func (w *World) record(c *component, r reply) {
	for _, event := range r.Events {
		w.addEvent(event)
	}
	for _, action := range r.Actions {
		w.trace.Actions = append(w.trace.Actions, Action{w.frame, action.Copy, action.Name, rawJSON(action.Params), action.Targets})
	}
	for _, changed := range r.Changed {
		if target := w.byID[changed.Copy]; target != nil {
			maps.Copy(target.Objects, changed.Objects)
		}
	}
	for _, f := range r.Faults {
		w.recordFault(c, f)
	}
}

func (w *World) recordFault(c *component, f fault) {
	if f.Kind == OutOfMemory {
		f.Message = fmt.Sprintf("out of memory: the copies of a component share %d MiB", budget.MaxMemory>>20)
	}
	at := c.locate(f)
	w.trace.Errors = append(w.trace.Errors, Error{w.frame, c.pkg.Name, f.Copy, f.Kind, f.Message, at.File, at.Line, at.Column})
	if target := w.byID[f.Copy]; target != nil {
		target.Stopped = true
	}
	if f.Kind.stopsComponent() {
		c.stop()
		c.lost = f.Kind != OutOfMemory
		for _, p := range w.copies {
			p.Stopped = p.Stopped || p.component == c
		}
	}
}

// OverrideError says that a copy's overrides do not fit what its component exposes.
type OverrideError struct {
	Copy  string
	Found diag.List
}

func (e *OverrideError) Error() string {
	return strings.Join(append([]string{e.Found[0].Summary()}, e.Found[0].Notes...), "; ")
}

func checkButton(pkg *pack.Package, id string) error {
	var buttons []string
	for _, object := range pack.Objects(pkg.Root) {
		if object.Get("type").Text() == "button" {
			buttons = append(buttons, object.Get("id").Text())
		}
	}
	if slices.Contains(buttons, id) {
		return nil
	}
	if meant := diag.Suggest(id, buttons...); meant != "" {
		return fmt.Errorf("%s has no button %s; %s", pkg.Name, value.Quote(id), value.DidYouMean(meant))
	}
	return fmt.Errorf("%s has no button %s", pkg.Name, value.Quote(id))
}
