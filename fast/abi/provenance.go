package abi

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
)

// An Origin is the kind of input that a [Shader] was read from.
type Origin uint8

// The origins.
const (
	OriginNone          Origin = iota // built by a program
	OriginDXIL                        // a container of shader model 6, or its reflection parts
	OriginDXBC                        // a container of shader model 4 or 5
	OriginRootSignature               // a container without code
	OriginSource                      // HLSL
	OriginSPIRV                       // a SPIR-V module
)

var originNames = [...]string{
	"none", "dxil", "dxbc", "rootSignature", "source", "spirv",
}

// String gives the name used in JSON.
func (o Origin) String() string { return enumName(originNames[:], o) }

// MarshalText implements [encoding.TextMarshaler].
func (o Origin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (o *Origin) UnmarshalText(text []byte) error {
	return parseEnum(originNames[:], "origin", text, o)
}

// Missing is what the input does not hold or was not asked for. Where a flag is
// set, an empty value in the [Shader] means unknown, not none.
type Missing uint32

// What can be missing.
const (
	MissingNames         Missing = 1 << iota // resource names
	MissingLayouts                           // buffer members, and sizes and strides that are zero
	MissingResources                         // the resource list itself
	MissingSignatures                        // inputs, outputs and patch constants
	MissingOps                               // dx.op calls
	MissingHeap                              // descriptor heap views
	MissingTypes                             // members of data reached through heaps, Load<T> and Store<T>
	MissingRootSignature                     // whether there is a root signature
	MissingFeatures                          // the hardware features needed, which a -Fre file leaves out
	MissingUsage                             // which of a constant buffer's own members are read; from source, also [SignatureElement.Used]
	MissingNestedUsage                       // which members inside structs are read, and what is indexed dynamically
	MissingState                             // [StageState] other than the groupshared size, interpolation modes, and nodes
	MissingGroupShared                       // the groupshared size
	MissingCalls                             // what a library's functions call and pass, and which are internal
	MissingFunctions                         // a library's functions and subobjects
)

// missingBeforeRevision1 is what JSON without a "revision" says nothing about.
const missingBeforeRevision1 = MissingUsage | MissingNestedUsage | MissingState | MissingGroupShared | MissingCalls

var missingNames = [...]string{
	"names", "layouts", "resources", "signatures", "ops", "heap", "types", "rootSignature", "features",
	"usage", "nestedUsage", "state", "groupShared", "calls", "functions",
}

// String lists the flags that are set, by the names used in JSON.
func (m Missing) String() string { return strings.Join(flagNames(missingNames[:], m), ", ") }

// MarshalJSON writes a list of names.
func (m Missing) MarshalJSON() ([]byte, error) { return json.Marshal(flagNames(missingNames[:], m)) }

// UnmarshalJSON reads a list of names.
func (m *Missing) UnmarshalJSON(data []byte) error {
	return parseFlags(missingNames[:], "missing item", data, m)
}

// A Digest is the state of a container's checksum, which a validator writes
// to sign it.
type Digest uint8

// The states of a digest.
const (
	DigestUnchecked Digest = iota // not asked for, or not a whole container
	DigestSigned                  // matches the contents
	DigestUnsigned                // all zero
	DigestBypassed                // a value that tells the runtime to skip the check
	DigestCorrupt                 // anything else
)

var digestNames = [...]string{
	"unchecked", "signed", "unsigned", "bypassed", "corrupt",
}

// String gives the name used in JSON.
func (d Digest) String() string { return enumName(digestNames[:], d) }

// MarshalText implements [encoding.TextMarshaler].
func (d Digest) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (d *Digest) UnmarshalText(text []byte) error {
	return parseEnum(digestNames[:], "digest state", text, d)
}

// A Part is an entry in a container's table of contents.
type Part struct {
	Tag     FourCC `json:"tag"`
	Offset  uint32 `json:"offset"` // of its contents, from the start of the file
	Size    uint32 `json:"size"`
	Unknown bool   `json:"unknown,omitzero"` // of a kind that dxabi does not know, and passed over
}

// A FourCC is a part's tag, such as PSV0.
type FourCC [4]byte

// String gives the tag, or eight hexadecimal digits if it is not printable ASCII.
func (f FourCC) String() string {
	for _, c := range f {
		if c <= ' ' || c > '~' {
			return hex.EncodeToString(f[:])
		}
	}
	return string(f[:])
}

// MarshalText implements [encoding.TextMarshaler].
func (f FourCC) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *FourCC) UnmarshalText(text []byte) error {
	switch len(text) {
	case len(f):
		*f = FourCC(text)
		return nil
	case 2 * len(f):
		_, err := hex.Decode(f[:], text)
		return err
	}
	return fmt.Errorf("%q is not a part's tag", text)
}
