package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/internal/link"
	"github.com/tenon/tenon/internal/syntax"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Loader reads the scenes of one project. It reads each prefab and each folder
// of assets once, so make a new one when those change. It is safe for concurrent use.
type Loader struct {
	// Diagnostics are the faults in the schemas' constraints.
	Diagnostics diag.List

	fsys        fs.FS
	root        string
	schemas     *schema.Registry
	assets      *link.Assets
	components  map[string]*component
	constraints constraintSet
	// watchedParts are each archetype's components that have watched fields.
	watchedParts map[*schema.Archetype][]*component
	// queryIDs and fixLinks are the ids of records that the constraints mention.
	queryIDs []queryIDs
	fixLinks []schema.Reference
	// entityKeys are the keys that an entity may have.
	entityKeys func() *diag.Names
	// fieldOwners has, for the name of each field, the first component that has it.
	fieldOwners func() map[string]string
	spare       sync.Pool // of *memory
	templates   sync.Map  // by file, of func() *template
	folders     sync.Map  // by folder, of func() *prefabFolder
	prefabNames sync.Map  // by where they were looked for, of func() *diag.Names
}

// component is a component's schema, prepared for checking many entities.
type component struct {
	*schema.Type
	// watched fields need a look even where they are not written:
	// they are required, or their default may name an entity.
	watched []*schema.Field
}

// NewLoader returns a Loader for the project in the folder root of fsys.
func NewLoader(fsys fs.FS, root string, schemas *schema.Registry) *Loader {
	l := &Loader{fsys: fsys, root: root, schemas: schemas, assets: link.NewAssets(fsys, root), components: map[string]*component{}}
	keys := []string{archetypeKey, parentKey}
	for name, t := range schemas.Components.All() {
		c := &component{Type: t}
		for _, field := range t.Fields {
			if field.Required || field.Type.LinksTo(schema.ToEntity) {
				c.watched = append(c.watched, field)
			}
		}
		l.components[name], keys = c, append(keys, name)
	}
	l.watchedParts = map[*schema.Archetype][]*component{}
	for _, archetype := range schemas.Archetypes.All() {
		for _, part := range archetype.Parts {
			if c := l.components[part.Component.Name]; len(c.watched) > 0 {
				l.watchedParts[archetype] = append(l.watchedParts[archetype], c)
			}
		}
	}
	l.entityKeys = sync.OnceValue(func() *diag.Names { return diag.NewNames(keys) })
	l.fieldOwners = sync.OnceValue(func() map[string]string { return fieldOwners(schemas) })
	l.compileConstraints()
	return l
}

func fieldOwners(schemas *schema.Registry) map[string]string {
	owners := map[string]string{}
	for name, t := range schemas.Components.All() {
		for _, field := range t.Fields {
			owners[field.Name] = cmp.Or(owners[field.Name], name)
		}
	}
	return owners
}

// Load reads a scene for a game to run. It is advisory: whatever a check would
// find comes back as warnings in the scene's Diagnostics, and values that are
// at fault stay as they are written. The error is for a file that cannot be parsed.
func (l *Loader) Load(name string) (*Scene, error) {
	reader := new(syntax.Reader)
	source, err := reader.Source(l.fsys, name)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", name, err)
	}
	root, found, ok := reader.Parse(source, syntax.TOML)
	if !ok {
		return nil, &diag.Failure{Reason: "cannot load the scene", Found: found}
	}
	s := l.Check(root)
	for _, file := range s.Templates {
		s.Diagnostics = append(s.Diagnostics, l.CheckTemplate(file, true).Diagnostics...)
	}
	s.Diagnostics = s.Diagnostics.Sorted()
	s.Diagnostics.Regrade(diag.Error, diag.Warning)
	return s, nil
}

// Check builds and checks the scene of a parsed file. The Scene lives as long
// as root does. Its Diagnostics are unsorted, and leave out what only [Loader.CheckTemplate] finds.
func (l *Loader) Check(root value.Value) *Scene { return l.CheckRekeying(root, nil) }

// CheckRekeying is Check that gives rekey the former keys of the scene's own file, in place of reporting them.
func (l *Loader) CheckRekeying(root value.Value, rekey schema.Rekey) *Scene {
	c := l.newChecker(root)
	c.rekey = rekey
	c.gather()
	c.expandPrefabs()
	c.topLevel()
	c.checkEntities()
	c.checkConstraints()
	c.Diagnostics = c.validator.Found
	return c.Scene
}
