// Package resource knows the traits of each kind of resource, and assigns
// registers as DXC does.
//
// The predicates and [TraitsOf] go by [abi.Kind] or [abi.Class]. A structured
// buffer with a counter and a comparison sampler are flags of [abi.Resource], so
// they have the traits of any structured buffer or sampler.
//
// An [Assigner] gives registers to the resources that have none, in place. It
// keeps only scratch memory, so it allocates nothing once warm. Goroutines may
// not share one.
package resource
