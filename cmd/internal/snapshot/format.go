// Package snapshot writes and reads the interfaces of a set of shaders as one small
// file that is meant to be committed. docs/diff.md describes the format.
//
// Each distinct struct, resource, signature and interface is written once, under an
// ID that comes from its name and not from its contents. Members hold the gap before
// them instead of an offset. A change to one struct therefore changes few lines.
package snapshot

import (
	"encoding/json"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// version is that of the format which this release writes. It reads every earlier one.
const version = 1

// The limits on a snapshot, which keep reading it within a gigabyte.
const (
	maxSize       = 32 << 20 // bytes
	maxObjects    = 1 << 19  // also the items of one list, and of all that maxItems does not count
	maxItems      = 1 << 21  // of the lists of resources, types and arguments
	maxReferences = 1 << 20  // from interfaces to resources and types
)

// notKept is what a snapshot leaves out because it changes with a shader's code.
const notKept = abi.MissingOps | abi.MissingUsage | abi.MissingNestedUsage

// A document is a whole snapshot.
type document struct {
	Version        int                  `json:"dxabiSnapshot"`
	Structs        []savedStruct        `json:"structs"`
	Resources      []savedResource      `json:"resources"`
	Types          []savedDataType      `json:"types"`
	Signatures     []savedSignature     `json:"signatures"`
	RootSignatures []savedRootSignature `json:"rootSignatures"`
	Interfaces     []savedInterface     `json:"interfaces"`
	Shaders        []savedShader        `json:"shaders"`
}

// An id names an entry of one of a document's lists. It is a pointer because the
// writer chooses the text last, when it knows which names are ambiguous.
type id = *string

// These are abi's types without their methods, which would add a hash of the layout.
type (
	plainResource abi.Resource
	plainDataType abi.DataType
	plainShader   abi.Shader
)

type savedStruct struct {
	ID      id            `json:"id"`
	Name    string        `json:"name,omitzero"`
	Size    uint32        `json:"size"`
	Members []savedMember `json:"members,omitempty"`
}

type savedResource struct {
	ID id `json:"id"`
	plainResource
	Members []savedMember `json:"members,omitempty"` // in place of Fields
}

type savedDataType struct {
	ID id `json:"id"`
	plainDataType
	Used bool `json:"used,omitzero"` // code uses it; otherwise it was asked for by name
}

type savedSignature struct {
	ID       id                     `json:"id"`
	Elements []abi.SignatureElement `json:"elements"`
}

type savedRootSignature struct {
	ID            id                 `json:"id"`
	RootSignature *abi.RootSignature `json:"rootSignature"`
}

// A savedInterface is a shader without its file and arguments. Its own fields hide
// those of the shader that have the same keys.
type savedInterface struct {
	ID id `json:"id"`
	plainShader
	Resources      []id `json:"resources,omitempty"`
	Types          []id `json:"types,omitempty"`
	Inputs         id   `json:"inputs,omitzero"`
	Outputs        id   `json:"outputs,omitzero"`
	PatchConstants id   `json:"patchConstants,omitzero"`
	RootSignature  id   `json:"rootSignature,omitzero"`
}

type savedShader struct {
	File      string   `json:"file"`
	Arguments string   `json:"arguments,omitzero"`
	Args      []string `json:"args,omitempty"` // only if splitting Arguments at blanks does not give them
	Interface id       `json:"interface"`
}

// A savedMember is a field and its type.
type savedMember struct {
	Name string `json:"name"`
	// Gap is the distance from the end of the member before. It is negative where
	// members share bytes or packoffset reorders them.
	Gap          int64     `json:"gap,omitzero"`
	Type         string    `json:"type,omitzero"`
	Struct       id        `json:"struct,omitzero"`
	Major        abi.Major `json:"major,omitzero"`
	Dims         []uint32  `json:"dims,omitempty"`
	Stride       uint32    `json:"stride,omitzero"`
	MatrixStride uint32    `json:"matrixStride,omitzero"`
	Size         *uint32   `json:"size,omitzero"` // only if it is not [usualSize]
	BitOffset    uint8     `json:"bitOffset,omitzero"`
	BitWidth     uint8     `json:"bitWidth,omitzero"`
	Joined       bool      `json:"joined,omitzero"`
	Base         bool      `json:"base,omitzero"`
}

// usualSize gives the size that follows from the rest of t.
func usualSize(t *abi.Type) uint32 {
	one := t.Scalar.Size() * uint32(max(t.Columns, 1))
	switch {
	case t.Struct != nil:
		one = t.Struct.Size
	case t.Major == abi.MajorRow:
		one += t.MatrixStride * uint32(t.Rows-1)
	case t.Major == abi.MajorColumn:
		one = t.MatrixStride*uint32(t.Columns-1) + t.Scalar.Size()*uint32(t.Rows)
	}
	return (max(t.Elements(), 1)-1)*t.Stride + one
}

// numericType gives the scalar, vector or matrix that HLSL spells as name.
func numericType(name string) (t abi.Type, err error) {
	quoted, _ := json.Marshal(name)
	err = t.UnmarshalJSON(fmt.Appendf(nil, `{"type":%s}`, quoted))
	return t, err
}
