package abi

import (
	"iter"
	"slices"
)

// A Shader is the binary interface of one shader or library.
type Shader struct {
	File string `json:"file,omitzero"` // what it was read from, if the caller said
	// Arguments are the compiler arguments that tell this permutation of File from others.
	Arguments string `json:"arguments,omitzero"`
	// Args are the same arguments as a list, in which one may contain blanks. JSON
	// saved before the list existed has only Arguments.
	Args    []string `json:"args,omitempty"`
	Origin  Origin   `json:"origin,omitzero"`
	Missing Missing  `json:"missing,omitzero"`
	// Approximate says that the analysis could not follow all of its code.
	// Whatever it could not decide counts as used.
	Approximate bool `json:"approximate,omitzero"`

	Target       Target       `json:"target,omitzero"`
	VulkanLayout VulkanLayout `json:"vulkanLayout,omitzero"` // of source read with -spirv

	Stage    Stage     `json:"stage,omitzero"`
	Model    Model     `json:"model,omitzero"`
	Entry    string    `json:"entry,omitzero"`
	Pos      Position  `json:"position,omitzero"` // of the entry point, from source, if declarations were asked for
	Threads  [3]uint32 `json:"threads,omitzero"`  // thread group size; zero for a stage without one
	Features Features  `json:"features,omitzero"`
	StageState

	Inputs  []SignatureElement `json:"inputs,omitempty"`
	Outputs []SignatureElement `json:"outputs,omitempty"`
	// PatchConstants are a hull shader's per-patch outputs, a domain shader's
	// per-patch inputs, or a mesh shader's per-primitive outputs.
	PatchConstants []SignatureElement `json:"patchConstants,omitempty"`
	// PayloadSize is what an amplification shader sends or a mesh shader receives.
	PayloadSize uint32 `json:"payloadSize,omitzero"`
	Payload     *Type  `json:"payload,omitzero"` // its struct; from source only

	// PayloadQualifiers is set for a library whose ray payloads have access qualifiers that
	// are in effect. See [MissingState].
	PayloadQualifiers bool `json:"payloadQualifiers,omitzero"`

	Resources     []Resource     `json:"resources,omitempty"`
	RootSignature *RootSignature `json:"rootSignature,omitzero"`
	Functions     []Function     `json:"functions,omitempty"`     // of a library
	Subobjects    []Subobject    `json:"subobjects,omitempty"`    // of a library
	Types         []DataType     `json:"types,omitempty"`         // from source or SPIR-V
	SpecConstants []SpecConstant `json:"specConstants,omitempty"` // Vulkan only

	// Enums and Constants are all that the source and its includes declare outside
	// functions and templates, in order. They come only from source, on request.
	Enums     []Enum     `json:"enums,omitempty"`
	Constants []Constant `json:"constants,omitempty"`

	Ops  []Op       `json:"ops,omitempty"`  // with [Options.Ops]; sorted by opcode, then function
	Heap []HeapView `json:"heap,omitempty"` // with [Options.Heap]; distinct, sorted by their fields in order

	Parts  []Part `json:"parts,omitempty"`
	Digest Digest `json:"digest,omitzero"` // with [Options.Digest]
}

// Options ask a reader of containers for work that it otherwise skips.
type Options struct {
	Ops  bool // list the dx.op calls, which takes reading function bodies
	Heap bool // list the descriptor heap views, likewise
	// Usage finds which members are read at every depth, what is indexed dynamically, what
	// ray-tracing calls pass, which functions are internal, and the groupshared size. It too
	// takes reading function bodies.
	Usage  bool
	Digest bool // verify the checksum, which takes hashing the whole file
	// Reflection is what dxc -Fre wrote beside a container stripped of its
	// reflection. It supplies the names and layouts.
	Reflection []byte
	// Entry picks one of a SPIR-V module's entry points. Without it, a module that
	// has several is given as a library, with a function for each. It is not looked
	// at for a module that has only one.
	Entry string
}

// A Function is an entry point or exported function of a library.
type Function struct {
	Name          string    `json:"name"`
	MangledName   string    `json:"mangledName,omitzero"`
	Stage         Stage     `json:"stage"`                  // StageLibrary for a plain function
	PayloadSize   uint32    `json:"payloadSize,omitzero"`   // for a callable shader, its parameter's size
	AttributeSize uint32    `json:"attributeSize,omitzero"` // of the hit attributes
	Threads       [3]uint32 `json:"threads,omitzero"`
	Features      Features  `json:"features,omitzero"`
	StageState
	// Internal is set for a function that the library keeps for its own use, such as a
	// [noinline] one that is not exported. A container lists those with its exports.
	Internal bool `json:"internal,omitzero"`
	// Payload and Attributes are the structs that PayloadSize and AttributeSize measure,
	// laid out as in a structured buffer. Only source has them.
	Payload    *Type `json:"payload,omitzero"`
	Attributes *Type `json:"attributes,omitzero"`
	// Calls are the ray-tracing calls that it makes, also through other functions of
	// its library. They are distinct, and sorted by kind and then size. See [MissingCalls].
	Calls []RayCall `json:"calls,omitempty"`
	// Callees are the functions of its own library that it calls and that are not inlined,
	// as indexes into [Shader.Functions]. Their resources are not among its own. From source
	// every call counts as inlined. Like Internal, they are not known under [MissingCalls].
	Callees []uint32 `json:"callees,omitempty"`
	Node    *Node    `json:"node,omitzero"` // of a node shader
	// Resources are the names of what it uses. Names may repeat in a shader, so
	// ResourceIndexes gives the same list as indexes into [Shader.Resources].
	Resources       []string `json:"resources,omitempty"`
	ResourceIndexes []uint32 `json:"resourceIndexes,omitempty"`
	// Dependencies are the functions it calls that another library must define:
	// mangled names from a container, plain ones from source.
	Dependencies []string `json:"dependencies,omitempty"`
	Pos          Position `json:"position,omitzero"`
}

// An Opcode is the number of a DXIL operation.
type Opcode uint32

// An Op is a DXIL operation that a shader calls, with the function it calls it by.
type Op struct {
	Opcode   Opcode `json:"opcode"`
	Function string `json:"function"` // such as dx.op.unary.f32
}

// A HeapView is a kind of view that a shader makes from a descriptor heap.
type HeapView struct {
	Class  Class  `json:"class"`
	Kind   Kind   `json:"kind"`
	Stride uint32 `json:"stride,omitzero"` // of a structured buffer
	Size   uint32 `json:"size,omitzero"`   // of a constant buffer, rounded up to 16
}

// A DataType is a struct that a shader reads or writes as GPU data other than
// through a declared resource, or one that the caller asked for by name.
type DataType struct {
	Name  string     `json:"name"`
	Rules Rules      `json:"rules"`
	Type  Type       `json:"layout"`
	Uses  []Position `json:"uses,omitempty"`
	// Unused is set for a struct that a global wrapper such as
	// Bindless<StructuredBuffer<T>> declares, and that no reached code uses.
	Unused bool `json:"unused,omitzero"`
}

// Callees yields, once each, the functions that function i of a library leads to through
// [Function.Callees].
func (s *Shader) Callees(i int) iter.Seq[*Function] {
	return func(yield func(*Function) bool) {
		seen := map[uint32]bool{uint32(i): true}
		for queue := slices.Clone(s.Functions[i].Callees); len(queue) > 0; queue = queue[1:] {
			next := queue[0]
			if seen[next] || uint64(next) >= uint64(len(s.Functions)) {
				continue
			}
			seen[next], queue = true, append(queue, s.Functions[next].Callees...)
			if !yield(&s.Functions[next]) {
				return
			}
		}
	}
}
