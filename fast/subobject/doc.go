// Package subobject is a store of ray-tracing state subobjects, by name and in
// the order added: those that a library declares, those that a host creates, or both.
//
// A [Store] copies what it is given and keeps each distinct name and blob once. A
// [Subobject] is a handle to one of its records. The handle and the bytes that its getters
// return, which are read-only, last until [Store.Reset], even if the
// subobject is removed; only Reset reclaims memory. Once warm, a store allocates
// only for errors and for [Store.List].
//
// Goroutines may share a store while none of them changes it.
package subobject
