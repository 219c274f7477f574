// Package check finds, from their interfaces alone, why Direct3D 12 would refuse
// shaders, and says what to fix.
//
// [Shader] checks one shader or library, and [Pipeline] the stages of a raster
// or mesh pipeline or the libraries of a ray-tracing state object or work graph. A
// [Survey] covers what only a whole project shows. An error is
// something that DXC or the runtime refuses; a warning is something that DXC lets
// through, or that the input leaves in doubt. docs/findings.md lists the codes.
// The pipeline rules follow the published specifications, and no Direct3D
// runtime has confirmed them.
//
// Reflect containers with [abi.Options] Ops, Usage and Digest set to have
// everything checked. Faults that keep a source from being reflected at all are reported by
// package hlsl.
//
// The functions only read their arguments and their results belong to the
// caller, so any goroutines may call them at once.
package check
