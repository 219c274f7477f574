package hlsl

import (
	"io/fs"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/build"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
)

// A Reflector reads the interfaces of shaders from their source, reusing its
// memory from one to the next. The zero value is ready for use. It serves one
// goroutine at a time, and must not be copied; go vet reports a copy.
type Reflector struct {
	_ [0]sync.Mutex // takes no room, and makes go vet's copylocks check apply

	text    source.Text
	unit    sema.Unit
	builder build.Builder
}

// Reflect gives the interface of the shader in the named file of fsys, as DXC
// would compile it with opts. Includes are read from fsys too. A nil fsys is the
// disk, where paths may be absolute or start with "..", as those of [os.DirFS] may not.
//
// It also gives the warnings and errors, in a list that belongs to
// the caller. If any of that is an error, err is the same list and the shader is
// nil. Options that no command line could give are an [ErrBadArgument]. The shader
// lasts until the next call, unless kept with [abi.Shader.Clone].
func (r *Reflector) Reflect(fsys fs.FS, name string, opts Options) (shader *abi.Shader, diagnostics abi.Diagnostics, err error) {
	if err := opts.validate(); err != nil {
		return nil, nil, err
	}
	fsys = diskIfNil(fsys)
	shader, diagnostics = r.reflect(fsys, name, opts)
	return shader, diagnostics, diagnostics.Err()
}

// Includes gives the files that the last call of Reflect read through #include, each
// once, in the order in which they were first included. It does so after an error
// too. The names are those that were opened in fsys, and the list is the caller's.
func (r *Reflector) Includes() []string {
	if r.text.Preprocessor == nil {
		return nil
	}
	return r.text.Includes()
}

func (r *Reflector) reflect(fsys fs.FS, name string, opts Options) (*abi.Shader, abi.Diagnostics) {
	tokens, found := r.preprocess(fsys, name, opts.preprocessing())
	if found.Err() != nil {
		return nil, found
	}
	r.check(name, tokens, &opts)
	var shader *abi.Shader
	if !r.text.Failed() {
		shader = r.builder.Build(&r.text, &r.unit, opts.building(fsys, name))
	}
	found = append(found, r.text.Diagnostics()...)
	if r.text.Failed() {
		return nil, found
	}
	return shader, found
}

func (r *Reflector) preprocess(fsys fs.FS, name string, config pp.Config) ([]pp.Token, abi.Diagnostics) {
	if r.text.Preprocessor == nil {
		r.text.Preprocessor = pp.New(syntax.Words())
	}
	return r.text.Run(fsys, name, config)
}

// check parses and checks the declarations.
func (r *Reflector) check(name string, tokens []pp.Token, opts *Options) {
	r.text.Reset(name)
	if opts.isRootSignatureOnly() { // DXC reads no declarations then
		tokens = tokens[len(tokens)-1:]
	}
	r.unit.Check(&r.text, tokens, opts.checking())
}

func (o *Options) isRootSignatureOnly() bool {
	return o.Stage == abi.StageNone && o.Entry == "" && o.RootSignatureDefine != "" && o.RootSignatureVersion != 0 && len(o.Types) == 0
}

func (o *Options) checking() sema.Options {
	target := abi.VulkanLayoutNone
	if vulkan, _ := o.vulkan(); vulkan != nil {
		target = vulkan.Layout
	}
	return sema.Options{
		Vulkan:      target,
		Version:     int(o.language()),
		Native16Bit: o.Enable16BitTypes,
		RowMajor:    o.RowMajor,
		KeepSources: o.Declarations,
		LongVectors: o.Model == abi.Model{} || o.Model.AtLeast(6, 9),
	}
}

func (o *Options) building(fsys fs.FS, name string) build.Options {
	b := build.Options{
		Files: fsys, File: name, Stage: o.Stage, Model: o.Model, Entry: o.Entry,
		BackwardCompatible: o.BackwardCompatible, SkipValidation: o.SkipValidation, PackOptimized: o.PackOptimized,
		BindingTable: o.BindingTable, BindingTableDefine: o.BindingTableDefine, ParsedBindingTable: o.ParsedBindingTable,
		StrictFloats: o.StrictFloats, Unoptimized: o.Unoptimized, PreciseOutputs: o.PreciseOutputs, Declarations: o.Declarations,
		RootSignatureDefine: o.RootSignatureDefine, RootSignatureVersion: o.RootSignatureVersion,
		StripRootSignature: o.StripRootSignature, PayloadQualifiers: (o.EnablePayloadQualifiers || o.Model.AtLeast(6, 7)) && !o.DisablePayloadQualifiers,
		ExportShadersOnly: o.ExportShadersOnly, AllowUnassigned: o.AllowUnassigned,
		ExportByDefault: o.DefaultLinkage == LinkageExternal ||
			o.DefaultLinkage == LinkageDefault && (!o.Model.AtLeast(6, 3) || o.Model.Minor == offlineMinor),
	}
	b.Registers.AutoBindingSpace, b.Registers.HasAutoBindingSpace = o.AutoBindingSpace, o.HasAutoBindingSpace
	b.Registers.LegacyResourceReservation = o.LegacyResourceReservation
	b.Vulkan, _ = o.vulkan() // validate has reported any error
	for _, e := range o.Exports {
		b.Exports = append(b.Exports, build.Export(e))
	}
	for _, t := range o.Types {
		b.Types = append(b.Types, build.TypeRequest(t))
	}
	return b
}

// offlineMinor is the minor version of lib_6_x.
const offlineMinor = 15
