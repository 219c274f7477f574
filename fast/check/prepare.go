package check

import "github.com/dxabi/dxabi/fast/abi"

// A preparedHost is the host's root signature, validated and indexed. It does not change.
type preparedHost struct {
	signature *signature
	findings  abi.Diagnostics
}

// Prepare gives o with its root signature validated and indexed once, so that the time
// to check a shader no longer grows with that. The root signature must not change
// afterwards. Goroutines may share the result.
func (o Options) Prepare() Options {
	if o.RootSignature == nil {
		return o
	}
	var c checker
	sig := c.hostSignature(o.RootSignature)
	for visibility := range sig.indexes {
		sig.index(abi.Visibility(visibility))
	}
	o.prepared = &preparedHost{sig, c.list}
	return o
}

// preparedSignature gives what Prepare made of rs, or nil, and adds its findings.
func (c *checker) preparedSignature(rs *abi.RootSignature) *signature {
	if c.host == nil || c.host.signature.RootSignature != rs {
		return nil
	}
	for _, d := range c.host.findings {
		d.Notes = append([]abi.Note(nil), d.Notes...)
		c.adopt(d, d.Pos)
	}
	sig := *c.host.signature
	return &sig
}
