// Package spirv reads the interface of a SPIR-V module for Vulkan, by version 1.6 of
// the specification: its entry points, descriptors, buffer layouts, locations and
// specialization constants. ref/internal/spirv describes the format.
//
// One pass over the instructions records what is said about each ID, and refuses a
// type that is used before its definition, so no later walk can loop. Function bodies
// are looked into only to tell the resources of several entry points apart.
//
// A [Reader] owns its result until its next call, allocates nothing once its
// buffers have grown, and serves one goroutine at a time.
package spirv
