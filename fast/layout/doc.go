// Package layout gives the offsets, sizes and strides of HLSL types in constant
// buffers and structured buffers, as DXC assigns them for Direct3D and for Vulkan,
// or as Clang does.
//
// Build types in a [Types], then ask a [Layouter] where their members go.
// Building never fails: a type that cannot be laid out gives an [*Error], which
// names the member at fault, when it is asked for. All figures are in bytes.
// The rules, with DXC's quirks, are set out in docs/layout.md.
//
// Direct3D's limits of 65536 bytes for a constant buffer and 2048 for a
// structured element are not applied, since other data is laid out by the same
// rules. Only a size that does not fit in 32 bits is refused.
//
// A Types and a Layouter keep their memory over Reset, and once it has grown
// they allocate only to report an error. Results belong to the Layouter; each
// method says how long they last. Goroutines may share a Types while none adds
// to it, and each needs a Layouter of its own.
package layout
