package build

import (
	"cmp"
	"math"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// lacksEntry reports whether the unit is to be read as a header. One that is
// asked only for types may have a profile, which 16-bit types need.
func (b *Builder) lacksEntry() bool {
	return b.opts.Entry == "" && (b.opts.Stage == abi.StageNone || len(b.opts.Types) > 0 && len(b.functionsNamed("main")) == 0)
}

// functionsNamed gives the definitions with a full name.
func (b *Builder) functionsNamed(name string) (list []*sema.Function) {
	if own := name[strings.LastIndexByte(name, ':')+1:]; own != "" {
		for fn := range b.unit.Definitions(b.text.Intern(own)) {
			if b.unit.FullName(fn) == name {
				list = append(list, fn)
			}
		}
	}
	return list
}

func (b *Builder) entryPoint() {
	s := &b.shader
	s.Entry = b.opts.Entry
	if s.Entry == "" {
		s.Entry = "main"
	}
	list := b.functionsNamed(s.Entry)
	if len(list) == 0 {
		b.text.Error(0, source.CodeEntryPoint, "the entry point %q is not defined", s.Entry).Fix =
			cmp.Or(didYouMean(s.Entry, b.functionNames), "name the entry point with -E")
		return
	}
	fn := list[0]
	if b.opts.Declarations {
		s.Pos = b.text.Position(fn.Result.Pos)
	}
	if len(list) > 1 {
		e := b.text.Error(list[1].Result.Pos, source.CodeEntryPoint, "the entry point %q is defined more than once", s.Entry)
		b.text.Also(e, fn.Result.Pos, "the other definition is here")
	}
	b.analyze(nil)
	b.run(fn)
	s.Threads, s.StageState, s.Payload = b.threads(fn, s.Stage), b.stageState(fn, s.Stage), b.meshPayload(fn, s.Stage)
	s.PayloadSize = sizeOf(s.Payload)
	b.noteState(&s.StageState, fn)
	own, ofPatch := b.componentUse(), componentUse{}
	var patch *sema.Function
	if s.Stage == abi.StageHull {
		patch = b.patchFunction(fn)
		if patch != nil {
			b.run(patch)
			b.noteState(&s.StageState, patch)
			ofPatch = b.componentUse()
		}
	}
	if !b.text.IsMacro(b.opts.RootSignatureDefine) {
		s.RootSignature = b.rootSignatureOf(fn)
	}
	if s.Stage == abi.StageNone {
		s.Missing |= abi.MissingSignatures
	} else if !b.text.Failed() {
		b.signatures(fn, patch, own, ofPatch)
	}
}

func (b *Builder) functionNames(yield func(string) bool) {
	for fn := range b.unit.Definitions(0) {
		if !yield(b.unit.FullName(fn)) {
			return
		}
	}
}

// threads gives the size of a function's thread group.
func (b *Builder) threads(fn *sema.Function, stage abi.Stage) (size [3]uint32) {
	needed := stage == abi.StageCompute || stage == abi.StageMesh || stage == abi.StageAmplification
	if !needed && stage != abi.StageNode && stage != abi.StageNone {
		return size
	}
	attribute := b.unit.Attribute(fn, "numthreads")
	switch {
	case attribute.Pos == 0 && needed:
		b.text.Error(fn.Result.Pos, source.CodeAttribute, "a %s shader needs the attribute [numthreads(x, y, z)]", stage)
	case attribute.Pos == 0 && stage == abi.StageNode:
		return [3]uint32{1, 1, 1}
	case attribute.Pos != 0 && len(attribute.Args) != len(size):
		b.text.Error(attribute.Pos, source.CodeAttribute, "numthreads takes three numbers")
	default:
		for i, arg := range attribute.Args {
			size[i] = b.number(arg)
		}
	}
	return size
}

// number gives an argument that has to be a constant unsigned number.
func (b *Builder) number(arg sema.Argument) uint32 {
	if !arg.IsInt {
		b.notConstant(arg, "a constant number")
	}
	return uint32(min(arg.Number, math.MaxUint32))
}

func (b *Builder) notConstant(arg sema.Argument, what string) {
	if arg.Undeclared != 0 {
		b.text.Error(arg.Pos, source.CodeNotConstant, "this must be %s, but %q is not declared: is a -D missing?", what, b.text.Bytes(arg.Undeclared))
	} else {
		b.text.Error(arg.Pos, source.CodeNotConstant, "this must be %s", what)
	}
}

// string gives an argument that has to be a string.
func (b *Builder) string(arg sema.Argument) string {
	if arg.Text == nil {
		b.notConstant(arg, "a string")
	}
	b.spelling = b.text.AppendString(b.spelling[:0], arg.Text)
	return b.text.Strings.String(b.spelling)
}

// word gives the string of an attribute such as [domain("tri")], and where that attribute is.
func (b *Builder) word(fn *sema.Function, name string) (string, pp.Pos) {
	attribute := b.unit.Attribute(fn, name)
	if len(attribute.Args) == 1 {
		return b.string(attribute.Args[0]), attribute.Pos
	}
	if attribute.Pos != 0 {
		b.text.Error(attribute.Pos, source.CodeAttribute, "%s takes one string", name)
	}
	return "", attribute.Pos
}

// patchFunction gives a hull shader's patch-constant function, or reports that it has none.
func (b *Builder) patchFunction(hull *sema.Function) *sema.Function {
	name, pos := b.word(hull, "patchconstantfunc")
	if pos == 0 {
		b.text.Error(hull.Result.Pos, source.CodeAttribute, "a hull shader needs the attribute [patchconstantfunc(name)]")
		return nil
	}
	list := b.functionsNamed(name)
	if len(list) == 0 {
		b.text.Error(pos, source.CodeEntryPoint, "the patch-constant function %q is not defined", name).Fix = didYouMean(name, b.functionNames)
		return nil
	}
	last := len(list) - 1 // of overloads, DXC takes the last that could be one
	for last > 0 && !b.givesTessellationFactors(list[last]) {
		last--
	}
	b.checkPatches(hull, list[last])
	return list[last]
}

// checkPatches reports the patches of a patch-constant function whose sizes are not the hull shader's.
func (b *Builder) checkPatches(hull, patch *sema.Function) {
	var inputs, outputs int64
	for param := range hull.Parameters() {
		if param.Object == types.InputPatch {
			inputs = param.Length
		}
	}
	if args := b.unit.Attribute(hull, "outputcontrolpoints").Args; len(args) == 1 {
		outputs = args[0].Number
	}
	for param := range patch.Parameters() {
		want := outputs
		if param.Object == types.InputPatch {
			want = inputs
		}
		if param.Role() == types.RolePatch && want != 0 && param.Length != want {
			b.text.Error(param.Pos, source.CodeSignature, "this %s has %d control points, but the hull shader's has %d", param.Object.Traits().Name, param.Length, want)
		}
	}
}

func (b *Builder) givesTessellationFactors(fn *sema.Function) bool {
	holds := func(f types.Field) bool {
		isFactor := func(f types.Field) bool { return strings.EqualFold(b.text.Name(f.Semantic), "SV_TessFactor") }
		for i := 0; f.Kind == types.KindStruct && i < len(f.Record.Fields); i++ {
			if isFactor(f.Record.Fields[i]) {
				return true
			}
		}
		return isFactor(f)
	}
	for param := range fn.Parameters() {
		if param.Has(types.Out) && holds(param) {
			return true
		}
	}
	return holds(fn.Result)
}

// meshPayload gives the struct that a mesh shader receives, or that the amplification shader
// that has just been analyzed sends.
func (b *Builder) meshPayload(fn *sema.Function, stage abi.Stage) *abi.Type {
	if stage == abi.StageAmplification && b.reach.Payload != nil {
		return b.structOf(types.Field{Declared: types.Declared{Type: b.reach.Payload}, Pos: fn.Result.Pos})
	}
	for param := range fn.Parameters() {
		if stage == abi.StageMesh && param.Has(types.Payload) {
			return b.structOf(param)
		}
	}
	return nil
}

// structOf lays out what one shader passes to another, or reports why it cannot and gives nil.
func (b *Builder) structOf(f types.Field) *abi.Type {
	t, ok := b.layOut(f.Type, abi.RulesStructured, f.Pos)
	if !ok {
		return nil
	}
	if f.Kind == types.KindStruct && f.Record.RayPayload && b.opts.PayloadQualifiers {
		b.shader.PayloadQualifiers = true
	}
	return b.elements.New(t)
}

func sizeOf(t *abi.Type) uint32 {
	if t == nil {
		return 0
	}
	return t.Size
}

// layOut describes a type, or reports why it cannot.
func (b *Builder) layOut(t *types.Type, rules abi.Rules, pos pp.Pos) (abi.Type, bool) {
	if !b.unit.Complete(types.Field{Declared: types.Declared{Type: t}, Pos: pos}) {
		return abi.Type{}, false
	}
	return b.unit.Layouts.Describe(t, rules, pos)
}
