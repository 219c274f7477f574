// Package psv reads the PSV0 part, as DXC's DxilPipelineStateValidation.h
// defines it: what the runtime needs to validate a pipeline. The tables of
// dependencies at its end are not read. Results are the caller's.
package psv
