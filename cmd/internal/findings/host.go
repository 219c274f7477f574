package findings

import "github.com/dxabi/dxabi/fast/abi"

// HostCoverage tells which of the shaders' structs were compared with the host's.
type HostCoverage struct {
	Paired  int        `json:"paired"`
	Total   int        `json:"total"`
	Structs []HostPair `json:"structs"`
}

// A HostPair is a shader's struct, with the host's or with the candidates for that.
type HostPair struct {
	Name       string       `json:"name"`
	Pos        abi.Position `json:"position,omitzero"`
	Nested     bool         `json:"nested,omitzero"`
	Host       HostStruct   `json:"host,omitzero"`
	Candidates []HostStruct `json:"candidates,omitempty"`
}

// A HostStruct is a struct of the host program.
type HostStruct struct {
	Name string       `json:"name"`
	Pos  abi.Position `json:"position,omitzero"`
}
