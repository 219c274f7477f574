// Package psv reads the PSV0 part, which holds what the runtime needs to
// validate a pipeline: registers without names, and the stage signatures in
// order of declaration. DXC defines it in DxilPipelineStateValidation.h.
//
//	PSV0     = size info count [stride resource{count}] [strings indexes [stride element...]] masks
//	resource = type space lower upper [kind flags]
//	strings  = size byte{size}
//	indexes  = count index{count}
//
// The size of the info is the version: 24 bytes for version 0; 36 for version 1,
// which adds the stage and everything after the resources; 48 for version 2, with
// the thread group size; 52 for version 3, with the entry point's name. Later
// versions add to its end. The masks, of dependencies between inputs and outputs,
// are not read.
//
// Results are views of the input. Nothing here allocates on success.
package psv
