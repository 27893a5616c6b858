package tenon

import "io/fs"

// GameFiles lists the games of a project that has settings, and otherwise those that lie right in its folder.
func (p *Project) GameFiles() []string {
	f := p.newFinder()
	if p.config.Exists {
		f.folder(p.options.Root, ".", true)
		return namesOf(f.sorted(), kindGame)
	}
	entries, _ := fs.ReadDir(p.fsys, p.options.Root) // A folder that cannot be listed has no games to show.
	for _, entry := range entries {
		f.file(p.name(entry.Name()), entry.Name(), false)
	}
	return namesOf(f.sorted(), kindGame)
}
