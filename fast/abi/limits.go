package abi

// The limits on input, all far above what real engines bring. Input past one is
// refused with an error that names it. A later release may raise them.
const (
	// Any input.

	// MaxFileSize is the size in bytes of one input file.
	MaxFileSize = 256 << 20

	// Types.

	// MaxTypeDepth is how deeply structs may nest, bases included.
	MaxTypeDepth = 128
	// MaxArrayDims is the number of dimensions of one array.
	MaxArrayDims = 32

	// Containers.

	// MaxParts is the number of parts in one container.
	MaxParts = 1024
	// MaxPartExpansion is how many bytes of tables and names one part other than
	// bitcode may hold, counting those that are shared again wherever they are used.
	MaxPartExpansion = 32 << 20
	// MaxSignatureElements is the number of rows in one stage signature.
	MaxSignatureElements = 1024

	// HLSL preprocessing.

	// HLSL declarations.

	// Root signatures and checks.

	// MaxRootEntries is the number of parameters, ranges and static samplers in
	// one root signature, taken together.
	MaxRootEntries = 1 << 16

	// Binding tables and stores.

	// Output.

	// MaxPrintedFields is how many members of one shader are printed, compared or
	// written as JSON, counting those of a struct again wherever it is used.
	MaxPrintedFields = 250_000
)
