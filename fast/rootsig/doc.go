// Package rootsig reads, writes and validates Direct3D 12 root signatures.
//
// A [Decoder] owns what it returns until its next Reset and serves one goroutine
// at a time. Everything else here is a plain function whose results belong to
// the caller.
//
// # Binary form
//
// This is the contents of a container's RTS0 part. Every field is a
// little-endian 32-bit word, and offsets count from the first byte.
//
//	blob       = version nParameters →parameter... nSamplers →sampler... flags
//	parameter  = type visibility →(table | constants | descriptor)
//	table      = nRanges →range...
//	range      = class count register space [flags]¹ offset
//	constants  = register space count
//	descriptor = register space [flags]¹
//	sampler    = filter addressU addressV addressW mipLODBias maxAnisotropy
//	             comparisonFunc borderColor minLOD maxLOD register space
//	             visibility [flags]²
//
// ¹ from version 1.1, ² from version 1.2.
//
// # Text form
//
// This is the language of HLSL's RootSignature attribute.
//
//	signature = [element {"," element} [","]]
//	element   = "RootFlags(" flags ")"
//	          | ("RootConstants" | "CBV" | "SRV" | "UAV" | "StaticSampler") arguments
//	          | "DescriptorTable(" item {"," item} ")"
//	item      = ("CBV" | "SRV" | "UAV" | "Sampler") arguments | "visibility=" keyword
//	arguments = "(" argument {"," argument} ")"
//	argument  = register | name "=" (number | keyword | flags)
//	flags     = "0" | keyword {"|" keyword}
//
// Keywords and names ignore letter case, but a register's letter is lower case.
// Numbers are decimal, and only spaces may separate tokens.
package rootsig
