package pack

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func (c *checker) indexObjects() {
	p := c.pkg
	p.objects = map[string]value.Value{}
	var ids []string
	for _, object := range Objects(p.Manifest.Get("root")) {
		id := object.Get("id")
		if first, repeated := p.objects[id.Text()]; repeated {
			c.found.Add(id.Errorf(diag.DuplicateID, "two objects have the id %s", id.Brief()).
				WithRelated(first.Get("id").Location(), "the other is here"))
		} else if id.Text() != "" {
			p.objects[id.Text()], ids = object, append(ids, id.Text())
		}
	}
	p.objectNames = diag.NewNames(ids)
}

// checkObjects checks the manifest against its declaration, and all that it names.
func (c *checker) checkObjects() {
	p := c.pkg
	p.validator(&c.found).Check(p.Manifest, manifestType())
	for _, object := range Objects(p.Manifest.Get("root")) {
		if object.Get("type").Text() == "spine" {
			c.found = append(c.found, p.checkSpine(object.Get)...)
		}
	}
}

func reportingTo(found *diag.List, word func(schema.Violation) diag.Diagnostic) *schema.Validator {
	return &schema.Validator{Report: func(v schema.Violation) {
		if !found.IsFull() {
			found.Add(word(v))
		}
	}}
}

func (p *Package) validator(found *diag.List) *schema.Validator {
	validator := reportingTo(found, word)
	validator.Follow = func(link *schema.Link, name value.Value) {
		if link.Kind == schema.ToRecord {
			p.followAlias(validator, AliasKind(link.Target), name)
		} else if !p.objects[name.Text()].Exists() && len(p.objects) > 0 {
			d := name.Errorf(diag.UnknownObject, "root has no object with the id %s", name.Brief())
			validator.Add(suggest(d, name, p.objectNames, "its ids"))
		}
	}
	return validator
}

// suggest offers the name that was likely meant, or else lists them.
func suggest(d diag.Diagnostic, name value.Value, names *diag.Names, listLabel string) diag.Diagnostic {
	if d = name.SuggestText(d, names); d.Hint == "" && names.String() != "" {
		return d.WithNote("%s: %s", listLabel, names)
	}
	return d
}

func (k AliasKind) withArticle() string {
	if k == TextureAlias {
		return "an " + string(k)
	}
	return "a " + string(k)
}

func (p *Package) followAlias(validator *schema.Validator, kind AliasKind, name value.Value) {
	alias, ok := p.aliases[name.Text()]
	assets := p.Manifest.Get("assets")
	if (ok && (alias.Kind == kind || alias.Kind == "")) || (assets.Exists() && assets.Kind() != value.List) {
		return
	}
	d := name.Errorf(diag.UnknownAlias, "no asset of the package gives the alias %s", name.Brief())
	if ok {
		d.Message = name.Brief() + " is the alias of " + alias.Kind.withArticle() + ", but " + kind.withArticle() + " is needed here"
	} else if spine := p.aliases[name.Text()+skeletonSuffix]; spine.Kind == SkeletonAlias {
		d = d.WithNote("the Spine asset %s gives %s and %s", name.Brief(), spine.Name, name.Text()+atlasSuffix)
	}
	validator.Add(suggest(d, name, p.aliasNames[kind], "its "+string(kind)+" aliases"))
}

// spineOf returns what the asset behind a spine object's skeleton holds, or nil if that is not known.
func (p *Package) spineOf(skeleton value.Value) *Spine {
	alias := p.aliases[skeleton.Get("alias").Text()]
	if alias.Kind != SkeletonAlias || alias.Asset.Spine == nil || alias.Asset.Spine.Binary {
		return nil
	}
	return alias.Asset.Spine
}

// checkSpine checks what a spine object, whose fields are given by name, says of its skeleton.
func (p *Package) checkSpine(field func(string) value.Value) diag.List {
	var found diag.List
	atlasName := field("atlas").Get("alias")
	skeleton, atlas := p.aliases[field("skeleton").Get("alias").Text()], p.aliases[atlasName.Text()]
	if skeleton.Kind == SkeletonAlias && atlas.Kind == AtlasAlias && !slices.Equal(skeleton.Asset.filesFor(atlasFile), atlas.Asset.filesFor(atlasFile)) {
		d := atlasName.Errorf(diag.BadValue, "%s is not the atlas of %s", atlasName.Brief(), value.Quote(skeleton.Name))
		found.Add(d.WithHint("%s", value.DidYouMean(skeleton.Asset.Alias+atlasSuffix)))
	}
	spine := p.spineOf(field("skeleton"))
	if spine == nil {
		return found
	}
	need := func(what string, name value.Value, names []string) {
		if name.Text() != "" && !slices.Contains(names, name.Text()) {
			d := name.Errorf(diag.BadValue, "the skeleton has no %s %s", what, name.Brief())
			found.Add(suggest(d, name, diag.NewNames(names), "its "+what+"s"))
		}
	}
	need("animation", field("animation"), spine.Animations)
	need("skin", field("skin"), spine.Skins)
	for slot := range field("slots").Members() {
		need("slot", slot.KeyAsValue(), spine.Slots)
	}
	return found
}
