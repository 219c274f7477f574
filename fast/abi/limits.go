package abi

// The limits on input, all far above what real engines bring. Input past one is
// refused with an error that names it. A later release may raise them.
const (
	// Any input.

	// MaxFileSize is the size in bytes of one input file.
	MaxFileSize = 256 << 20
	// MaxShadersInFile is the number of shaders in one list, C header or file of saved JSON.
	MaxShadersInFile = 250_000
	// MaxSavedItems is the number of items in all the lists of one shader's JSON.
	MaxSavedItems = 1 << 19
	// MaxSavedSize is the size in bytes of one shader's JSON.
	MaxSavedSize = 64 << 20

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
	MaxPartExpansion = 16 << 20
	// MaxSignatureElements is the number of rows in one stage signature.
	MaxSignatureElements = 1024

	// LLVM bitcode.

	// MaxBitcodeEntries is how many records, blocks and function parameters are read
	// from one module. Those in blocks that are skipped do not count.
	MaxBitcodeEntries = 1 << 22
	// MaxBitcodeOperands is how many metadata operands, struct members and bytes of
	// names are looked at in one module, counting each again whenever it is used.
	// Following a value or a call counts too.
	MaxBitcodeOperands = 1 << 24
	// MaxBitcodeResults is how many resources, entry points and struct members, or else
	// operations, heap views, loads and marked members, are read from one module.
	MaxBitcodeResults = 1 << 19
	// MaxBitcodeTypes is the number of types in one module.
	MaxBitcodeTypes = 1 << 19
	// MaxBitcodeAbbreviations is how many record formats one module may define.
	MaxBitcodeAbbreviations = 1<<16 - 1
	// MaxBlockAbbreviations is how many record formats may be in force in one block.
	MaxBlockAbbreviations = 64
	// MaxAbbreviationOperands is the length of the definition of one record format.
	MaxAbbreviationOperands = 32

	// HLSL preprocessing.

	// MaxSourceSize is the size in bytes of a source with all that it includes,
	// counting a file again each time that no guard keeps it out.
	MaxSourceSize = 32 << 20
	// MaxTokens is the number of tokens in a source after preprocessing.
	MaxTokens = 4 << 20
	// MaxSpellings is the number of different names and literals in a source.
	MaxSpellings = 1 << 20
	// MaxIncludeDepth is how deeply includes may nest.
	MaxIncludeDepth = 200
	// MaxIncludes is how many times one source may look for an included file.
	MaxIncludes = 20_000
	// MaxMacroDepth is how deeply macro expansions may nest.
	MaxMacroDepth = 2048
	// MaxMacroWork is the number of steps in preprocessing one source. Copying a
	// token into a macro's argument or expansion is one; a directive, an expansion,
	// pasting and looking for a file take more.
	MaxMacroWork = 64 << 20
	// MaxConditionDepth is how deeply the expression of an #if may nest.
	MaxConditionDepth = 1024
	// MaxArguments is the number of compiler arguments, response files included.
	MaxArguments = 100_000
	// MaxArgumentsSize is the size in bytes of the response files of one command
	// line, or of one line of a list.
	MaxArgumentsSize = 8 << 20

	// HLSL declarations.

	// MaxSourceNesting is how deeply expressions, blocks, declarations and the
	// calls between functions may nest, all counted together.
	MaxSourceNesting = 4096
	// MaxTemplateDepth is how deeply instances of templates may nest.
	MaxTemplateDepth = 256
	// MaxParseSteps is the work, in tokens read, that templates, overloads and
	// constants may take beyond a few passes over the source.
	MaxParseSteps = 1 << 23
	// MaxSourceNames is how many names a translation unit may declare, counting
	// those in templates and functions each time that they are read.
	MaxSourceNames = 1 << 19
	// MaxSourceResources is how many resources a shader may have once those
	// inside structs and buffers are split off, an array's one by one.
	MaxSourceResources = 1 << 16
	// MaxSourceDiagnostics is how many errors, and how many warnings, are
	// reported of one translation unit's declarations.
	MaxSourceDiagnostics = 50

	// Root signatures and checks.

	// MaxRootEntries is the number of parameters, ranges and static samplers in
	// one root signature, taken together.
	MaxRootEntries = 1 << 16
	// MaxRootTextSize is the size in bytes of a file of root signature text.
	MaxRootTextSize = 4 << 20
	// MaxFindings is how many findings of one code and severity a check lists.
	// The last one listed says that there are more.
	MaxFindings = 100
	// MaxCheckSteps bounds the work of checking one ray-tracing state object. A
	// step follows one association or call, or looks up one register.
	MaxCheckSteps = 2_000_000

	// Binding tables and stores.

	// MaxTableSize is the size in bytes of a binding table in DXC's dialect.
	MaxTableSize = 32 << 20
	// MaxSpreadsheetSize is the size in bytes of a binding table in any other.
	MaxSpreadsheetSize = 4 << 20
	// MaxTableDiagnostics is how many errors, and how many warnings, are reported
	// for one binding table. The rest are only counted.
	MaxTableDiagnostics = 20
	// MaxTableNodes is the number of metadata nodes in LLVM text that a binding
	// table is read from.
	MaxTableNodes = 1 << 21
	// MaxBadSubobjects is how many bad records a subobject store reports before it
	// gives up on a container.
	MaxBadSubobjects = 1000

	// Output.

	// MaxPrintedFields is how many members of one shader are printed, compared or
	// written as JSON, counting those of a struct again wherever it is used.
	MaxPrintedFields = 250_000
	// MaxPrintedText is how many bytes of names and paths of one shader are printed,
	// compared or written as JSON, counting each again wherever it is used.
	MaxPrintedText = 32 << 20
	// MaxGeneratedFields is how many struct members one generated file may have.
	MaxGeneratedFields = 50_000
	// MaxGeneratedTypes is how many distinct array, vector and matrix types one
	// generated file may need.
	MaxGeneratedTypes = 20_000
	// MaxDrawnValues is how many values of one shader, or in one SVG, are drawn as
	// rows of bytes. The buffers after that get only their totals.
	MaxDrawnValues = 20_000
)
