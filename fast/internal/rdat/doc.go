// Package rdat reads a library's runtime data, the RDAT part: its resources,
// functions and ray-tracing subobjects. DXC defines the format in
// DxilRuntimeReflection.h and RDAT_*Types.inl. Every field is 32 bits:
//
//	RDAT      = version count offset{count} section...
//	section   = type size (strings | indexes | bytes | table)
//	table     = count stride record{count}
//	resource  = class kind id space lower upper name flags
//	function  = mangledName name resources dependencies stage payload attributes
//	            featuresLow featuresHigh stages target ...
//	subobject = kind name value value value value
//
// A name is an offset into the strings. A list is an index into the indexes,
// where its length comes before its items. Either may be 0xFFFFFFFF, for none.
// Sections of other types are skipped.
//
// A [Reader] serves one goroutine and allocates nothing once its buffers have grown.
package rdat
