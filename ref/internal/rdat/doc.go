// Package rdat reads a library's runtime data, the RDAT part, as DXC's
// DxilRuntimeReflection.h and RDAT_*Types.inl define it: a list of sections,
// which are pools of strings, indexes and bytes, and tables of records that
// refer to the pools and to each other.
//
// Results are the caller's. A [Library] serves one goroutine.
package rdat
