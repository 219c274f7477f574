package review

import (
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/rootfile"
	"github.com/dxabi/dxabi/fast/abi"
)

// hostRootSignatures are those that a project names, by path.
type hostRootSignatures map[string]*abi.RootSignature

// attach gives r's shader the root signature that the project names for it, unless it
// has its own. [abi.MissingRootSignature] then marks that the shader does not hold it.
func (h hostRootSignatures) attach(files *input.Files, r *input.Result) error {
	if r.Listed == nil || r.Listed.RootSignature == "" || r.Shader.RootSignature != nil || r.Shader.Target != abi.TargetDirect3D {
		return nil
	}
	path := r.Listed.RootSignature
	if h[path] == nil {
		data, err := files.Read(path)
		if err != nil {
			return err
		}
		h[path], err = rootfile.Read(path, data, 0)
		if err != nil {
			return err
		}
	}
	r.Shader.RootSignature = h[path].Clone()
	r.Shader.Missing |= abi.MissingRootSignature
	return nil
}

// withHostRootSignature prepares s for comparison with other. A root signature from
// the host counts as the shader's own. If only other has one from the host, as when a
// project is compared with a folder, it is taken to serve s too.
func withHostRootSignature(s, other *abi.Shader) *abi.Shader {
	isHosts := func(s *abi.Shader) bool { return s.RootSignature != nil && s.Missing&abi.MissingRootSignature != 0 }
	prepared := *s
	if s.RootSignature == nil && isHosts(other) {
		prepared.RootSignature = other.RootSignature
	}
	if prepared.RootSignature != nil {
		prepared.Missing &^= abi.MissingRootSignature
	}
	return &prepared
}
