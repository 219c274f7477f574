package bake

import (
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/baked"
	"github.com/dxabi/dxabi/fast/container"
)

// Embed gives the container in data with its interface s as the private data, the
// only part in which DXC's validator allows other contents. With strip, it leaves out
// the compiler's own reflection. The result is signed only if data was.
func Embed(data []byte, s *abi.Shader, strip bool) ([]byte, error) {
	if !container.Detect(data) {
		return nil, errors.New("--embed needs a compiled Direct3D container; bake anything else to a separate file")
	}
	var file container.File
	err := file.Reset(data)
	if err != nil {
		return nil, err
	}
	private, hasPrivate := file.Find("PRIV")
	_, isBaked := baked.Embedded(private)
	digest := file.Digest()
	switch {
	case file.Bare():
		return nil, errors.New("this is a reflection file from -Fre; name the container, and pass this file with --reflection")
	case digest == abi.DigestCorrupt:
		return nil, errors.New("the container does not match its checksum, so it may be damaged and cannot be signed again")
	case hasPrivate && !isBaked:
		return nil, errors.New("the container has private data, which --embed would replace; bake it to a separate file")
	}

	anonymous := *s
	anonymous.File, anonymous.Arguments = "", "" // The same container gives the same bytes from any folder.
	interfaceBytes, err := One(&anonymous)
	if err != nil {
		return nil, err
	}
	var b container.Builder
	b.Load(&file)
	if strip {
		b.Remove("STAT")
		b.Remove("RDEF")
	}
	b.Remove("PRIV")
	others, err := b.Append(nil)
	if err != nil {
		return nil, err
	}
	b.Set("PRIV", append(make([]byte, -len(others)&3), interfaceBytes...))
	edited, err := b.Append(nil)
	if err == nil && digest == abi.DigestSigned {
		err = container.Sign(edited)
	}
	if err != nil {
		return nil, err
	}
	_, err = fast.Reflect(edited)
	if err != nil {
		return nil, fmt.Errorf("the result could not be read back: %w", err)
	}
	return edited, nil
}
