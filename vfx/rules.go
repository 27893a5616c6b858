package vfx

import (
	"slices"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

func atlasFits(c *schema.Validator, bake value.Value) {
	frames, tile := bake.Get("frameCount"), int(bake.Get("tileSize").Int())
	if frames.Int() > BakeMaxFrames || !slices.Contains(BakeTileSizes(), tile) {
		return
	}
	if most := int64((MaxAtlasSide / tile) * (MaxAtlasSide / tile)); frames.Int() > most {
		c.Add(frames.Errorf(diag.OutOfRange, "%s frames of %d pixels do not fit an atlas of %d pixels a side", frames, tile, MaxAtlasSide).
			WithHint("bake at most %d frames, or smaller tiles", most).As(diag.Warning))
	}
}

func unusedByLegacy(c *schema.Validator, v value.Value) {
	c.Add(v.KeyErrorf(diag.UnknownField, "%s is ignored: this section is drawn from its shader alone", v.Key()).
		WithHint(`layers count only in a list, beside "schemaVersion": %d`, LayeredVersion).As(diag.Warning))
}

func masksLookBack(c *schema.Validator, layers value.Value) {
	var first map[string]int
	var names *diag.Names
	for layer := range layers.Members() {
		target := layer.Get("mask").Get("targetId")
		if source := layer.Get("mask").Get("source"); !target.Exists() && source.Text() == string(MaskLayerAlpha) {
			c.Add(source.Errorf(diag.MissingField, "this mask does not say whose alpha it takes").WithHint("add a targetId").As(diag.Warning))
		}
		if target.Kind() != value.String {
			continue
		}
		if first == nil {
			first = firstOfEach(layers, "id")
		}
		at, known := first[target.Text()]
		if known && at < layer.Index() {
			continue
		}
		d := target.Errorf(diag.UnknownReference, "%s is not the id of an earlier layer", target.Brief()).As(diag.Warning)
		if known {
			c.Add(d.WithHint("a mask can use only a layer that is drawn before its own"))
			continue
		}
		if names == nil {
			names = textsOf(layers, "id")
		}
		c.Add(target.SuggestText(d, names))
	}
}

// firstOfEach maps each text that a field has in a list of tables to the first index that has it.
func firstOfEach(list value.Value, field string) map[string]int {
	first := make(map[string]int, list.Len())
	for member := range list.Members() {
		if _, seen := first[member.Get(field).Text()]; !seen {
			first[member.Get(field).Text()] = member.Index()
		}
	}
	return first
}

func textsOf(list value.Value, field string) *diag.Names {
	var texts []string
	for member := range list.Members() {
		texts = append(texts, member.Get(field).Text())
	}
	return diag.NewNames(texts)
}

func defaultSuitsUniform() func(*schema.Validator, value.Value) {
	numbers := func(count int) *schema.Type { return schema.List(schema.Float()).Length(count, count) }
	shapes := map[UniformKind]*schema.Type{
		UniformFloat: schema.Float(), UniformInt: schema.Int(), UniformVec2: numbers(2), UniformVec3: numbers(3), UniformVec4: numbers(4),
	}
	owner, field := schema.Record("uniform"), schema.Optional("default", nil)
	return func(c *schema.Validator, uniform value.Value) {
		shape, given := shapes[UniformKind(uniform.Get("type").Text())], uniform.Get("default")
		if shape == nil || !given.Exists() {
			return
		}
		whole, declared := *shape, *field
		number := &whole
		if shape.Elem != nil {
			elem := *shape.Elem
			whole.Elem, number = &elem, &elem
		}
		if bounds := uniform.Get("range"); bounds.Len() == 2 && bounds.First().IsNumber() && bounds.Last().IsNumber() {
			if number.Min, number.Max = bounds.First(), bounds.Last(); value.Compare(number.Min, number.Max) > 0 {
				c.Add(bounds.Errorf(diag.BadValue, "this range runs backwards").WithHint("give the least first").As(diag.Warning))
				number.Min, number.Max = value.Value{}, value.Value{}
			}
		}
		whole.Advisory, declared.Type = true, &whole
		c.CheckField(given, owner, &declared)
	}
}

// uniformsAgree compares uniformSchema with itself, with the shaders and with the preview.
func uniformsAgree(c *schema.Validator, live value.Value) {
	uniforms := live.Get("uniformSchema")
	if uniforms.Kind() != value.List {
		return
	}
	first := firstOfEach(uniforms, "name")
	source := live.Get("fragGlsl").Text()
	declared := uniformsIn(live.Get("vertGlsl").Text(), source)
	for uniform := range uniforms.Members() {
		switch name := uniform.Get("name"); {
		case name.Text() == "":
		case first[name.Text()] != uniform.Index():
			c.Add(name.Errorf(diag.DuplicateID, "the uniform %s is listed twice", name.Brief()).As(diag.Warning))
		case source != "":
			declared.compare(c, name, uniform.Get("type"))
		}
	}
	inputs := live.Get("previewSampleInputs")
	var names *diag.Names
	for input := range inputs.Members() {
		if _, known := first[input.Key()]; !known && inputs.Kind() == value.Table {
			if names == nil {
				names = textsOf(uniforms, "name")
			}
			c.Add(input.SuggestKey(input.KeyErrorf(diag.UnknownField, "no uniform is named %s", value.Quote(input.Key())), names).As(diag.Warning))
		}
	}
}
