package rootsig

import "github.com/dxabi/dxabi/fast/abi"

// The codes of this package's diagnostics. docs/findings.md explains each.
const (
	CodeSyntax        abi.Code = "root-syntax"         // text that DXC does not parse
	CodeLimit         abi.Code = "root-limit"          // more than abi.MaxRootEntries
	CodeValue         abi.Code = "root-value"          // a version, type or visibility that does not exist
	CodeFlags         abi.Code = "root-flags"          // flags that are unknown or contradict each other
	CodeRange         abi.Code = "root-range"          // a range that is empty or has no place to end
	CodeMixedTable    abi.Code = "root-mixed-table"    // samplers and views in one table
	CodeEmptyTable    abi.Code = "root-empty-table"    // a table without ranges
	CodeReservedSpace abi.Code = "root-reserved-space" // a space that the system keeps
	CodeOverlap       abi.Code = "root-overlap"        // one register bound twice for one stage
	CodeStaticSampler abi.Code = "root-static-sampler" // a static sampler's setting is out of range
)
