package hlsl

import (
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// Options are the compiler's settings that bear on a shader's interface. Each
// field names the dxc flag that sets it. With the zero value, as for a header,
// everything declared is listed.
type Options struct {
	// File is the input file, if the arguments named one. Reflection does not
	// read this field: it is given the file's name.
	File string

	Stage abi.Stage // -T; [abi.StageLibrary] for lib_6_N
	Model abi.Model // -T
	Entry string    // -E; "main" if empty, for a stage that has an entry point

	Defines     []Define // -D, in order
	IncludeDirs []string // -I, in order
	Language    Language // -HV

	RowMajor           bool // -Zpr
	Enable16BitTypes   bool // -enable-16bit-types
	BackwardCompatible bool // -Gec: globals are writable, and Direct3D 9 semantics such as COLOR are translated
	StrictFloats       bool // -Gis: a product with zero is kept, and so is a resource that it reads
	Unoptimized        bool // -Od, -O0: less is found to be dead
	SkipValidation     bool // -Vd: what only DXC's validator refuses is accepted
	PackOptimized      bool // -pack-optimized
	StripRootSignature bool // -Qstrip_rootsignature

	// Payload access qualifiers are in effect from shader model 6.7 or with
	// -enable-payload-qualifiers, unless -disable-payload-qualifiers is given.
	EnablePayloadQualifiers, DisablePayloadQualifiers bool

	// PreciseOutputs are the semantics, in any letter case, of the outputs that are
	// computed as if they were declared precise: -precise-output.
	PreciseOutputs []string

	LegacyMacroExpansion bool // -flegacy-macro-expansion
	IgnoreLineDirectives bool // -ignore-line-directives

	// AutoBindingSpace is the space of resources that name none, if
	// HasAutoBindingSpace is set: -auto-binding-space.
	AutoBindingSpace          abi.Space
	HasAutoBindingSpace       bool
	LegacyResourceReservation bool   // -flegacy-resource-reservation
	BindingTable              string // -import-binding-table: the name of a file
	BindingTableDefine        string // -binding-table-define: the name of a macro

	// RootSignatureDefine names the macro that holds the root signature:
	// -rootsig-define, or -E with -T rootsig_1_N, which leaves Stage zero.
	RootSignatureDefine  string
	RootSignatureVersion abi.RootVersion // -force-rootsig-ver, -T rootsig_1_N; 1.1 if zero

	Exports           []Export // -exports; if empty, a library exports all it can
	ExportShadersOnly bool     // -export-shaders-only
	DefaultLinkage    Linkage  // -default-linkage

	// SPIRV is -spirv: the shader is given as DXC compiles it for Vulkan. VulkanArgs are then
	// the flags that start with -fvk- or -fspv-, with their values, as dxc takes them.
	SPIRV      bool
	VulkanArgs []string

	// Types asks for the layout of types that no resource need use.
	Types []TypeRequest

	// Declarations asks for what a host program would copy from a shared header:
	// [abi.Shader.Enums], [abi.Shader.Constants], and the Source of structs and fields.
	Declarations bool

	// AllowUnassigned leaves a resource for which there is no room without a
	// register, where DXC refuses the shader. It is for tools that go on to bind it.
	AllowUnassigned bool

	// ParsedBindingTable, if not nil, is the file that BindingTable names, so that many
	// shaders need not each parse it. It is only read, and none of its rows draws a warning.
	ParsedBindingTable *bindtable.Table

	// Cache, if not nil, spares reading and tokenizing a file a second time.
	Cache *Cache
}

// A Define is a macro defined before the source is read. Name may have a
// parameter list. ParseArgs gives -DNAME the Value "1", as dxc does.
type Define struct{ Name, Value string }

// An Export is a function that a library exports.
type Export struct {
	Name     string // what it is exported as
	Function string // what the source calls it; the same as Name unless it is renamed
}

// A TypeRequest asks for a type to be listed in [abi.Shader.Types].
type TypeRequest struct {
	Name  string // as written in HLSL, with its namespaces
	Rules abi.Rules
	// Optional makes it a warning, with [CodeAbsentType], if the source lacks the type.
	Optional bool
}

// CodeAbsentType is the code of the warning about an optional type that the source lacks.
const CodeAbsentType = source.CodeAbsentType

// A Language is a version of HLSL, as the macro __HLSL_VERSION gives it. Zero
// stands for [HLSL2021].
type Language uint16

// The versions of HLSL.
const (
	HLSL2016 Language = 2016
	HLSL2017 Language = 2017
	HLSL2018 Language = 2018
	HLSL2021 Language = 2021
	HLSL202x Language = 2029
)

// A Linkage says whether a library exports functions that are marked neither
// static nor export.
type Linkage uint8

// The linkages.
const (
	LinkageDefault  Linkage = iota // external for lib_6_1, lib_6_2 and lib_6_x, otherwise internal
	LinkageInternal                // not exported
	LinkageExternal                // exported
)

func (o *Options) validate() error {
	switch {
	case !slices.Contains([]Language{HLSL2016, HLSL2017, HLSL2018, HLSL2021, HLSL202x}, o.language()):
		return badArgument("%d is no version of HLSL", o.Language)
	case o.Stage != abi.StageNone && o.Model == abi.Model{}:
		return badArgument("the %v stage needs a shader model", o.Stage)
	}
	_, err := o.vulkan()
	return err
}

// language gives the version in force.
func (o *Options) language() Language {
	if o.Language == 0 {
		return HLSL2021
	}
	return o.Language
}

// preprocessing gives the settings that the preprocessor needs.
func (o *Options) preprocessing() pp.Config {
	config := pp.Config{
		Stage: o.Stage, Model: o.Model, Language: int(o.language()),
		Enable16BitTypes:     o.Enable16BitTypes,
		IncludeDirs:          o.IncludeDirs,
		LegacyMacroExpansion: o.LegacyMacroExpansion,
		IgnoreLineDirectives: o.IgnoreLineDirectives,
	}
	vulkan, _ := o.vulkan()
	for _, d := range slices.Concat(vulkanMacros(vulkan), o.Defines) {
		config.Defines = append(config.Defines, pp.Define(d))
	}
	if o.Cache != nil {
		config.Cache = &o.Cache.files
	}
	return config
}
