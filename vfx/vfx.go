// Package vfx owns VFX definitions: the JSON files in which a workbench saves
// an effect, either baked to a sprite atlas or drawn by a live shader.
package vfx

// Suffix ends the name of a definition's file, in any letter case.
const Suffix = ".vfx.json"

// The bounds of a bake.
const (
	BakeMinFrames = 1
	BakeMaxFrames = 128
	// MaxAtlasSide is the most pixels a side that every GPU can be relied on to load.
	MaxAtlasSide = 4096
)

// BakeTileSizes returns the sizes that a baked frame may have, in pixels a side.
func BakeTileSizes() []int { return []int{16, 32, 64, 128, 256, 512} }

// A palette has so many stops, each a colour of so many numbers.
const (
	PaletteStopCount = 4
	PaletteVec3Len   = 3
)

// LayeredVersion is the schemaVersion of a baked section that has layers.
const LayeredVersion = 2

// Category is the part that an effect plays.
type Category string

// The categories.
const (
	CategoryMuzzle     Category = "muzzle"
	CategoryBody       Category = "body"
	CategoryImpact     Category = "impact"
	CategoryPersistent Category = "persistent"
	CategoryConnection Category = "connection"
)

// Kind says whether an effect is drawn ahead of time or as the game runs.
type Kind string

// The kinds.
const (
	KindBaked      Kind = "baked"
	KindLiveShader Kind = "live_shader"
)

// UniformKind is the GLSL type of a uniform.
type UniformKind string

// The uniform kinds.
const (
	UniformFloat     UniformKind = "float"
	UniformInt       UniformKind = "int"
	UniformVec2      UniformKind = "vec2"
	UniformVec3      UniformKind = "vec3"
	UniformVec4      UniformKind = "vec4"
	UniformSampler2D UniformKind = "sampler2D"
)

// BlendMode is how an effect is drawn over the world.
type BlendMode string

// The blend modes.
const (
	BlendAdditive BlendMode = "additive"
	BlendAlpha    BlendMode = "alpha"
)

// LayerBlendMode is how a layer is drawn over those below it, during a bake.
type LayerBlendMode string

// The layer blend modes, which include every BlendMode.
const (
	LayerBlendAdditive                = LayerBlendMode(BlendAdditive)
	LayerBlendAlpha                   = LayerBlendMode(BlendAlpha)
	LayerBlendMultiply LayerBlendMode = "multiply"
	LayerBlendScreen   LayerBlendMode = "screen"
	LayerBlendErase    LayerBlendMode = "erase"
)

// LayerKind is the part that a layer plays.
type LayerKind string

// The layer kinds.
const (
	LayerShape  LayerKind = "shape"
	LayerFill   LayerKind = "fill"
	LayerMask   LayerKind = "mask"
	LayerStroke LayerKind = "stroke"
	LayerGlow   LayerKind = "glow"
	LayerPost   LayerKind = "post"
)

// PostEffectKind is an effect on the finished stack of layers.
type PostEffectKind string

// The post effects.
const (
	PostBloom               PostEffectKind = "bloom"
	PostChromaticAberration PostEffectKind = "chromaticAberration"
	PostWarpRadial          PostEffectKind = "warpRadial"
	PostWarpShockwave       PostEffectKind = "warpShockwave"
	PostWarpTurbulence      PostEffectKind = "warpTurbulence"
	PostWarpPolarSwirl      PostEffectKind = "warpPolarSwirl"
	PostWarpBlackHole       PostEffectKind = "warpBlackHole"
	PostGrain               PostEffectKind = "grain"
	PostVignette            PostEffectKind = "vignette"
	PostBarrel              PostEffectKind = "barrel"
)

// LoopMode is how baked frames are played.
type LoopMode string

// The loop modes.
const (
	LoopOneshot       LoopMode = "oneshot"
	LoopLoop          LoopMode = "loop"
	LoopParameterized LoopMode = "parameterized"
)

// MaskSource is where a mask gets its shape.
type MaskSource string

// The mask sources. MaskRegister is reserved: nothing draws it yet.
const (
	MaskSDF        MaskSource = "sdf"
	MaskLayerAlpha MaskSource = "layerAlpha"
	MaskNoise      MaskSource = "noise"
	MaskRegister   MaskSource = "register"
)

// ComponentDef is one effect. It has Baked or Live, as its Kind says.
type ComponentDef struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Category Category `json:"category"`
	Kind     Kind     `json:"kind"`
	// Anchors is the game's own.
	Anchors any           `json:"anchors,omitzero"`
	Baked   *BakedSection `json:"baked,omitzero"`
	Live    *LiveSection  `json:"live,omitzero"`
}

// Palette is the colours that a shader maps its output to.
type Palette [PaletteStopCount][PaletteVec3Len]float64

// BakedSection is an effect that is drawn to an atlas ahead of time.
type BakedSection struct {
	SchemaVersion int `json:"schemaVersion,omitzero"`
	// Layers run from the back to the front.
	Layers    []Layer      `json:"layers,omitzero"`
	PostChain []PostEffect `json:"postChain,omitzero"`

	// Shader, Params and Palette are the legacy form: one shader, and no layers.
	Shader  string         `json:"shader,omitzero"`
	Params  map[string]any `json:"params,omitzero"`
	Palette *Palette       `json:"palette,omitzero"`

	Bake BakeSettings `json:"bake"`
}

// BakeSettings say which frames are drawn.
type BakeSettings struct {
	FrameCount int      `json:"frameCount"`
	TileSize   int      `json:"tileSize"`
	LoopMode   LoopMode `json:"loopMode"`
	FPS        float64  `json:"fps"`
}

// Layer is one pass of a bake.
type Layer struct {
	ID        string          `json:"id"`
	Name      string          `json:"name,omitzero"`
	Kind      LayerKind       `json:"kind"`
	Shader    string          `json:"shader,omitzero"`
	Params    map[string]any  `json:"params,omitzero"`
	Palette   *Palette        `json:"palette,omitzero"`
	Blend     LayerBlendMode  `json:"blend"`
	Opacity   float64         `json:"opacity"`
	Mask      *MaskSpec       `json:"mask,omitzero"`
	Transform LayerTransform  `json:"transform,omitzero"`
	Animation *LayerAnimation `json:"animation,omitzero"`
}

// MaskSpec limits where a layer draws.
type MaskSpec struct {
	Source MaskSource `json:"source"`
	// TargetID names an earlier layer.
	TargetID string `json:"targetId,omitzero"`
}

// LayerTransform places a layer. Its keys are the compositor's own.
type LayerTransform map[string]any

// LayerAnimation shifts a layer in time.
type LayerAnimation struct {
	// Phase runs from 0 to 1.
	Phase float64 `json:"phase,omitzero"`
	// Freq, if set, multiplies the time that the shader is given.
	Freq *float64 `json:"freq,omitzero"`
}

// PostEffect is one step of a post chain.
type PostEffect struct {
	Kind   PostEffectKind     `json:"kind"`
	Params map[string]float64 `json:"params,omitzero"`
}

// LiveSection is an effect that a shader draws as the game runs.
type LiveSection struct {
	FragGLSL      string        `json:"fragGlsl"`
	VertGLSL      string        `json:"vertGlsl,omitzero"`
	UniformSchema []UniformDecl `json:"uniformSchema"`
	BlendMode     BlendMode     `json:"blendMode"`
	// EstCostMs is the author's estimate of the time to draw a frame.
	EstCostMs           float64        `json:"estCostMs,omitzero"`
	PreviewSampleInputs map[string]any `json:"previewSampleInputs,omitzero"`
}

// UniformDecl declares an input of a live shader.
type UniformDecl struct {
	Name    string      `json:"name"`
	Type    UniformKind `json:"type"`
	Default any         `json:"default,omitzero"`
	// Range is the least and the most that the value, or each of its numbers, may be.
	Range *[2]float64 `json:"range,omitzero"`
}
