package disk

import (
	"context"
	"strings"
)

// StagesOnlyPlainFiles reports whether git's next commit only writes plain files:
// it deletes and renames nothing, and changes no link or submodule.
func StagesOnlyPlainFiles(ctx context.Context) (bool, error) {
	changes, err := git(ctx, ".", "diff", "--cached", "--raw", "--no-renames", "--ignore-submodules=none")
	for change := range strings.Lines(changes) {
		if _, newMode, _ := strings.Cut(change, " "); !strings.HasPrefix(newMode, "100") {
			return false, err
		}
	}
	return true, err
}
