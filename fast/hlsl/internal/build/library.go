package build

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// An export is a function that a library exports, under one or more names.
type export struct {
	function *sema.Function
	stage    abi.Stage
	names    []string
}

// library lists the exported functions, and marks what they reach.
func (b *Builder) library() {
	asked := map[string][]string{} // the names to export each function by
	for _, e := range b.opts.Exports {
		if function := abi.PlainName(e.Function); !slices.Contains(asked[function], e.Name) {
			asked[function] = append(asked[function], e.Name)
		}
	}
	found, exported := map[string]bool{}, map[*sema.Function]bool{}
	var patches []*sema.Function
	var exports []export
	for fn := range b.unit.Definitions(0) {
		stage, name := b.stageOf(fn), b.text.Name(fn.Result.Name)
		if b.unit.Modifiers(fn)&types.Static != 0 && stage == abi.StageLibrary {
			continue
		}
		if stage == abi.StageLibrary {
			stage = b.impliedStage(fn)
		}
		names := asked[name]
		found[name] = true
		if len(asked) == 0 && (stage != abi.StageLibrary || b.isExported(fn)) {
			names = []string{name}
		}
		if len(names) == 0 || stage == abi.StageLibrary && b.opts.ExportShadersOnly || b.text.Full() {
			continue
		}
		exported[fn] = true
		exports = append(exports, export{fn, stage, names})
		if stage == abi.StageHull {
			patches = append(patches, b.patchFunction(fn))
		}
	}
	for _, fn := range patches {
		if fn != nil && !exported[fn] {
			exported[fn] = true
			exports = append(exports, export{fn, abi.StageLibrary, []string{b.text.Name(fn.Result.Name)}})
		}
	}
	b.analyze(exports)
	for i := 0; i < len(exports) && !b.text.Full(); i++ {
		b.export(exports[i].function, exports[i].stage, exports[i].names)
	}
	for _, e := range b.opts.Exports {
		if !found[abi.PlainName(e.Function)] {
			b.text.Error(0, source.CodeExport, "-exports names %q, which is not defined", e.Function).Fix = didYouMean(e.Function, b.functionNames)
		}
	}
}

func (b *Builder) isExported(fn *sema.Function) bool {
	mods := b.unit.Modifiers(fn)
	return mods&types.Export != 0 || b.opts.ExportByDefault && mods&types.Inline == 0
}

// stageOf gives the stage that a function's [shader] attribute names, or StageLibrary.
func (b *Builder) stageOf(fn *sema.Function) abi.Stage {
	name, pos := b.word(fn, "shader")
	if pos == 0 {
		return abi.StageLibrary
	}
	var stage abi.Stage
	if stage.UnmarshalText([]byte(name)) != nil || stage == abi.StageNone || stage == abi.StageLibrary || stage > abi.StageNode {
		b.text.Error(pos, source.CodeAttribute, "%q is not a kind of shader", name)
		return abi.StageLibrary
	}
	return stage
}

// stageAttributes make a library's function a shader without [shader], though DXC
// warns that it ignores them. [numthreads] does not. A hull shader has [domain] too.
var stageAttributes = [...]struct {
	name  string
	stage abi.Stage
}{
	{"earlydepthstencil", abi.StagePixel},
	{"clipplanes", abi.StageVertex},
	{"maxvertexcount", abi.StageGeometry},
	{"patchconstantfunc", abi.StageHull},
	{"domain", abi.StageDomain},
}

func (b *Builder) impliedStage(fn *sema.Function) abi.Stage {
	for _, a := range stageAttributes {
		if b.unit.Attribute(fn, a.name).Pos != 0 {
			return a.stage
		}
	}
	return abi.StageLibrary
}

func (b *Builder) export(fn *sema.Function, stage abi.Stage, names []string) {
	b.run(fn)
	f := abi.Function{Stage: stage, Threads: b.threads(fn, stage), Features: b.reach.Features, Pos: b.text.Position(fn.Result.Pos)}
	for _, r := range b.reach.Resources {
		f.ResourceIndexes = append(f.ResourceIndexes, uint32(r.Index))
	}
	slices.Sort(f.ResourceIndexes)
	for _, i := range f.ResourceIndexes {
		f.Resources = append(f.Resources, b.shader.Resources[i].Name)
	}
	for _, external := range b.reach.Externals {
		f.Dependencies = append(f.Dependencies, b.text.Name(external.Result.Name))
	}
	slices.Sort(f.Dependencies)
	f.Dependencies = slices.Compact(f.Dependencies)
	f.Payload, f.Attributes = b.rayStructs(fn, stage)
	f.PayloadSize, f.AttributeSize, f.StageState = sizeOf(f.Payload), sizeOf(f.Attributes), b.stageState(fn, stage)
	if stage == abi.StageNode {
		f.Node = b.node(fn)
	}
	f.Calls = b.rayCalls()
	if stage != abi.StageLibrary {
		b.noteState(&f.StageState, fn)
	}
	// DXC checks a function's root signature, and then leaves it out.
	if rs := b.rootSignatureOf(fn); rs != nil && stage >= abi.StageRayGeneration && stage <= abi.StageCallable {
		e := b.text.Error(b.unit.Attribute(fn, "RootSignature").Pos, source.CodeAttribute, "a %s shader cannot have the attribute RootSignature", stage)
		e.Fix = "declare a GlobalRootSignature or LocalRootSignature subobject"
	}
	for _, name := range names {
		f.Name = abi.PlainName(name)
		b.shader.Functions = append(b.shader.Functions, f)
	}
}
