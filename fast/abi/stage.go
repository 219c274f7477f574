package abi

import (
	"fmt"
	"strconv"
	"strings"
)

// A Stage is a kind of shader. Its value is DXIL's shader kind plus one, so
// that zero can mean none, as for a header or a lone root signature.
type Stage uint8

// The stages.
const (
	StageNone Stage = iota
	StagePixel
	StageVertex
	StageGeometry
	StageHull
	StageDomain
	StageCompute
	StageLibrary
	StageRayGeneration
	StageIntersection
	StageAnyHit
	StageClosestHit
	StageMiss
	StageCallable
	StageMesh
	StageAmplification
	StageNode
)

var stageNames = [...]string{
	"none", "pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration",
	"intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification", "node",
}

// String gives the name used in JSON.
func (s Stage) String() string { return enumName(stageNames[:], s) }

// MarshalText implements [encoding.TextMarshaler].
func (s Stage) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Stage) UnmarshalText(text []byte) error {
	return parseEnum(stageNames[:], "stage", text, s)
}

// A Model is a shader model, such as 6.6. The zero value means none.
type Model struct{ Major, Minor uint8 }

// AtLeast reports whether m is major.minor or later.
func (m Model) AtLeast(major, minor uint8) bool {
	return m.Major > major || m.Major == major && m.Minor >= minor
}

// String gives the model as in "6.6".
func (m Model) String() string { return fmt.Sprintf("%d.%d", m.Major, m.Minor) }

// MarshalText implements [encoding.TextMarshaler].
func (m Model) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *Model) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), ".")
	major, err1 := strconv.ParseUint(before, 10, 8)
	minor, err2 := strconv.ParseUint(after, 10, 8)
	if err1 != nil || err2 != nil {
		return fmt.Errorf("shader model %q is not of the form 6.0", text)
	}
	*m = Model{uint8(major), uint8(minor)}
	return nil
}
