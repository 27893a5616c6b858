package evolve

import (
	"context"
	"slices"

	"github.com/tenon/tenon/pack"
	"github.com/tenon/tenon/value"
)

// History words all that a version of a package changed from the one before: what [Packages]
// reports, and then what is safe. digest identifies a file's content. No file is read.
func History(ctx context.Context, before, after *pack.Package, digest func(pack.File) string) ([]string, error) {
	found, err := Packages(ctx, before, after)
	lines := []string{}
	for _, d := range found {
		lines = append(lines, d.Message)
	}
	slices.Sort(lines)
	if !value.Equal(before.Root, after.Root) {
		lines = append(lines, "the objects changed")
	}
	lines = append(lines, exposedHistory(before, after)...)
	return append(lines, fileHistory(before, after, digest)...), err
}

func exposedHistory(before, after *pack.Package) (lines []string) {
	had, has, labels := exposureOf(before), exposureOf(after), map[*pack.Exposed]string{}
	for _, old := range before.Exposed {
		labels[successor(old.Key(), had, has)] = old.Label
	}
	for i, now := range after.Exposed {
		if label, kept := labels[&after.Exposed[i]]; !kept {
			lines = append(lines, value.Quote(now.Key())+" is now exposed")
		} else if label != now.Label {
			lines = append(lines, now.Key()+": the label changed")
		}
	}
	return lines
}

func fileHistory(before, after *pack.Package, digest func(pack.File) string) (lines []string) {
	digests := func(p *pack.Package) map[string]string {
		byName := map[string]string{}
		for _, file := range p.Files {
			byName[file.Name()] = digest(file)
		}
		delete(byName, pack.ManifestName)
		return byName
	}
	old, now := digests(before), digests(after)
	for name, content := range now {
		if earlier, kept := old[name]; !kept {
			lines = append(lines, name+" was added")
		} else if earlier != content {
			lines = append(lines, name+" changed")
		}
		delete(old, name)
	}
	for name := range old {
		lines = append(lines, name+" was removed")
	}
	slices.Sort(lines)
	return lines
}
