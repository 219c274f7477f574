// Package build turns a checked translation unit into an [abi.Shader]: it picks the entry
// point or exports, lays out the buffers, assigns registers, and refuses what DXC would refuse
// of the result.
//
// A [Builder] owns its result until its next call, and serves one goroutine.
package build

import (
	"io/fs"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/hlsl/internal/flow"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/internal/arena"
	"github.com/dxabi/dxabi/fast/layout"
	"github.com/dxabi/dxabi/fast/resource"
)

// Options are the settings of package hlsl that affect this stage.
type Options struct {
	Files fs.FS // holds the binding table
	File  string
	Stage abi.Stage
	Model abi.Model
	Entry string

	BackwardCompatible, SkipValidation, PackOptimized bool

	StrictFloats   bool
	Unoptimized    bool
	PreciseOutputs []string
	Declarations   bool

	Registers                        resource.Options
	BindingTable, BindingTableDefine string
	ParsedBindingTable               *bindtable.Table
	AllowUnassigned                  bool

	RootSignatureDefine  string
	RootSignatureVersion abi.RootVersion

	Exports            []Export
	ExportShadersOnly  bool
	PayloadQualifiers  bool // they are in effect
	StripRootSignature bool
	ExportByDefault    bool // functions marked neither static nor export are exported

	Types []TypeRequest

	Vulkan *Vulkan // nil without -spirv
}

// An Export says to export Function as Name.
type Export struct{ Name, Function string }

// A TypeRequest asks for a type to be laid out.
type TypeRequest struct {
	Name     string
	Rules    abi.Rules
	Optional bool
}

// A Builder makes shaders. The zero value is ready for use.
type Builder struct {
	opts   Options
	text   *source.Text
	unit   *sema.Unit
	shader abi.Shader

	declared []*sema.Resource // in the order of the shader's resources
	uses     []sema.Use
	roots    []*sema.Function // the entry points and exports that have been analyzed
	isHeader bool             // there is no entry point, so all that is declared is listed

	analyzer     flow.Analyzer
	reach        flow.Reach
	usages       []usage // of each of declared
	usageArena   arena.Arena[usage]
	markedFields arena.Arena[abi.Field]

	members    []layout.Member
	elements   arena.Arena[abi.Type]
	places     []pp.Pos
	bytePlaces []pp.Pos // of each byte of spelling, and of its end
	spelling   []byte
	assigner   resource.Assigner
	table      bindtable.Table
}

// Build gives the shader. If it reports an error to text, the shader must not be used.
func (b *Builder) Build(text *source.Text, unit *sema.Unit, opts Options) *abi.Shader {
	b.start(text, unit, opts)
	switch {
	case opts.Stage == abi.StageLibrary:
		b.library()
		b.subobjects()
	case b.lacksEntry():
		b.header()
	default:
		b.entryPoint()
	}
	if opts.RootSignatureDefine != "" && opts.Stage != abi.StageLibrary && opts.Vulkan == nil {
		b.rootSignatureDefine()
	}
	if opts.StripRootSignature {
		b.shader.RootSignature = nil
	}
	switch {
	case text.Failed():
	case opts.Vulkan != nil:
		b.finishVulkan()
		b.declarations()
	default:
		b.describeResources()
		b.markMembers()
		b.assignRegisters()
		b.dataTypes()
		b.declarations()
	}
	return &b.shader
}

// start begins a new shader, and lists its resources.
func (b *Builder) start(text *source.Text, unit *sema.Unit, opts Options) {
	b.text, b.unit, b.opts, b.uses, b.isHeader = text, unit, opts, b.uses[:0], false
	b.elements.Reset()
	b.markedFields.Reset()
	b.roots = b.roots[:0]
	b.shader = abi.Shader{
		File: opts.File, Origin: abi.OriginSource, Missing: abi.MissingOps | abi.MissingHeap,
		Stage: opts.Stage, Model: opts.Model, Resources: b.shader.Resources[:0],
	}
	b.listResources()
}

// header describes a source without an entry point. It lists all that is declared, since no
// code says what is used.
func (b *Builder) header() {
	b.isHeader = true
	b.shader.Missing |= abi.MissingSignatures | missingWithoutCode
	for i := range b.shader.Resources {
		b.shader.Resources[i].Unused = false
	}
	b.subobjects()
}
