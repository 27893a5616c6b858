package vfx

import (
	"sync"

	"github.com/tenon/tenon/diag"
	"github.com/tenon/tenon/schema"
	"github.com/tenon/tenon/value"
)

// Format declares a definition. What the game's own loader refuses is an
// error, and all that it leaves unchecked is advisory. It must not be changed.
func Format() *schema.Type { return format() }

var format = sync.OnceValue(func() *schema.Type {
	required, optional := schema.Required, schema.Optional
	baked, live := bakedFormat(), liveFormat()
	return schema.Record("effect",
		required("id", schema.String().NonEmpty()),
		required("name", schema.String()),
		required("category", schema.Enum(CategoryMuzzle, CategoryBody, CategoryImpact, CategoryPersistent, CategoryConnection)),
		optional("anchors", schema.Any()).Describe("free-form points to attach other effects to"),
		// The section of the other kind is never loaded.
		optional("baked", baked.Clone().Advise()).OrNull(),
		optional("live", live.Clone().Advise()).OrNull(),
		optional("$schema", schema.Any()),
	).Tagged("kind",
		schema.Record(string(KindBaked), required("baked", baked)),
		schema.Record(string(KindLiveShader), required("live", live)),
	)
})

func paletteFormat() *schema.Type {
	return schema.List(schema.List(schema.Float()).Length(PaletteVec3Len, PaletteVec3Len)).Length(PaletteStopCount, PaletteStopCount)
}

var layeredGuard = sync.OnceValue(func() *schema.Type {
	return schema.Record("layered", schema.Required("schemaVersion", layeredVersion()), schema.Required("layers", schema.List(schema.Any()))).Open()
})

func layeredVersion() *schema.Type { return schema.Int().OneOf(value.Of([]int{LayeredVersion})) }

func isLayered(baked value.Value) bool { return layeredGuard().Accepts(baked) }

func bakedFormat() *schema.Type {
	required, optional := schema.Required, schema.Optional
	bake := required("bake", schema.Record("bake",
		required("frameCount", schema.Int().Between(BakeMinFrames, BakeMaxFrames)),
		required("tileSize", schema.Int().OneOf(value.Of(BakeTileSizes()))).Describe("the side of a frame, in pixels"),
		required("loopMode", schema.Enum(LoopOneshot, LoopLoop, LoopParameterized)),
		required("fps", schema.Float().Above(0)),
	).WithRules(atlasFits))
	effect := schema.Record("post effect",
		required("kind", schema.Enum(PostBloom, PostChromaticAberration, PostWarpRadial, PostWarpShockwave, PostWarpTurbulence,
			PostWarpPolarSwirl, PostWarpBlackHole, PostGrain, PostVignette, PostBarrel)),
		optional("params", schema.Map(schema.Float())),
	).Advise()
	layered := schema.Record("baked",
		required("schemaVersion", layeredVersion()).Describe("2 for a section with layers"),
		required("layers", schema.List(layerFormat()).NonEmpty().Distinct("id").WithRules(masksLookBack)).Describe("from the back to the front"),
		optional("postChain", schema.List(effect)),
		bake,
		optional("shader", schema.Any()), optional("params", schema.Any()), optional("palette", schema.Any()),
	)
	legacy := schema.Record("legacy baked",
		required("shader", schema.String().NonEmpty()).Describe("or give schemaVersion 2 and layers"),
		required("params", schema.Table()),
		required("palette", paletteFormat()),
		bake,
		optional("schemaVersion", schema.Int().Between(1, LayeredVersion).Advise()),
		optional("layers", schema.Any().WithRules(unusedByLegacy)).OrNull(), optional("postChain", schema.Any().WithRules(unusedByLegacy)),
	)
	baked := schema.Union(layered, legacy)
	baked.Name, layered.Guard = "baked", layeredGuard()
	baked.Pick = func(v value.Value) *schema.Type {
		// A section with no shader fails either way, and its other keys say which was meant.
		halfLayered := v.Get("schemaVersion").Int() == LayeredVersion || v.Get("layers").Exists()
		if halfLayered && !v.Get("shader").Exists() {
			return layered
		}
		return legacy
	}
	return baked
}

func layerFormat() *schema.Type {
	required, optional := schema.Required, schema.Optional
	source := schema.Enum(MaskSDF, MaskLayerAlpha, MaskNoise, MaskRegister).WithRules(func(c *schema.Validator, v value.Value) {
		if v.Text() == string(MaskRegister) {
			c.Add(v.Errorf(diag.BadValue, "the mask source %s is reserved, and draws nothing yet", v.Brief()))
		}
	})
	return schema.Record("layer",
		required("id", schema.String().NonEmpty()),
		optional("name", schema.String().Advise()),
		required("kind", schema.Enum(LayerShape, LayerFill, LayerMask, LayerStroke, LayerGlow, LayerPost)),
		optional("shader", schema.String()),
		optional("params", schema.Table()),
		optional("palette", paletteFormat()),
		required("blend", schema.Enum(LayerBlendAdditive, LayerBlendAlpha, LayerBlendMultiply, LayerBlendScreen, LayerBlendErase)),
		required("opacity", schema.Float().Between(0, 1)),
		optional("mask", schema.Record("mask",
			required("source", source),
			optional("targetId", schema.String()).Describe("the id of an earlier layer"),
		).Advise()).OrNull(),
		optional("transform", schema.Table().Advise()).OrNull(),
		optional("animation", schema.Record("animation",
			optional("phase", schema.Float().Between(0, 1)),
			optional("freq", schema.Float()).Describe("multiplies the shader's time"),
		).Advise()).OrNull(),
	)
}

func uniformKinds() []UniformKind {
	return []UniformKind{UniformFloat, UniformInt, UniformVec2, UniformVec3, UniformVec4, UniformSampler2D}
}

func liveFormat() *schema.Type {
	required, optional := schema.Required, schema.Optional
	// The loader asks only that a type is there.
	kinds := schema.Enum(uniformKinds()...).Advise()
	kind := schema.String().NonEmpty().WithRules(func(c *schema.Validator, v value.Value) {
		if v.Text() != "" {
			c.Check(v, kinds)
		}
	})
	kind.Examples = kinds.ValueNames().All()
	uniform := schema.Record("uniform",
		required("name", schema.String().NonEmpty()),
		required("type", kind).Describe(kinds.Expectation()),
		optional("default", schema.Any()),
		optional("range", schema.List(schema.Float()).Length(2, 2).Advise()).Describe("the least and the most"),
		optional("label", schema.Any()), optional("handle", schema.Any()),
	).WithRules(defaultSuitsUniform())
	return schema.Record("live",
		required("fragGlsl", schema.String().NonEmpty()),
		optional("vertGlsl", schema.String().Advise()).OrNull(),
		required("uniformSchema", schema.List(uniform)),
		required("blendMode", schema.Enum(BlendAdditive, BlendAlpha)),
		optional("estCostMs", schema.Float().AtLeast(0).Advise()).OrNull(),
		optional("previewSampleInputs", schema.Table().Advise()).OrNull().Describe("a value for each uniform, in the workbench's preview"),
	).WithRules(uniformsAgree)
}
