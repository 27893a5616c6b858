package game

import "github.com/tenon/tenon/value"

// Group joins each run of [Set] and [Override] operations into one, which is checked only at its end.
// So fields that are right only together, such as a width and a height, can be given one by one.
func Group(operations ...Operation) (grouped []Operation) {
	var run *together
	for _, operation := range operations {
		if !isAssignment(operation) {
			grouped, run = append(grouped, operation), nil
			continue
		}
		if run == nil {
			run = new(together)
			grouped = append(grouped, run)
		}
		*run = append(*run, operation)
	}
	return grouped
}

// isAssignment reports whether an operation leaves every object where it is, under its id.
func isAssignment(operation Operation) bool {
	set, isSet := operation.(Set)
	_, isOverride := operation.(Override)
	return isOverride || (isSet && set.Field != "id")
}

// together is a run of assignments.
type together []Operation

func (run together) apply(d *draft) error {
	unchecked := *d.before
	for i, operation := range run {
		if i > 0 {
			unchecked.objects = map[string]value.Value{}
			for _, object := range d.objects() {
				unchecked.objects[object.Get("id").Text()] = object
			}
		}
		step := &draft{before: &unchecked, root: d.root}
		if err := operation.apply(step); err != nil {
			return err
		}
		d.root, d.IDs = step.root, append(d.IDs, step.IDs...)
	}
	return nil
}
