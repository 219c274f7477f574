package rootsig

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/dxabi/dxabi/fast/abi"
)

// ErrInexpressible is wrapped by [Encode] and [Format] when the binary or text form cannot
// represent part of a root signature.
var ErrInexpressible = errors.New("cannot be written")

// Encode gives the contents of an RTS0 part, byte for byte as DXC writes it. It
// does not validate, but it refuses to lose flags that the version lacks.
func Encode(rs *abi.RootSignature) ([]byte, error) {
	if err := encodable(rs); err != nil {
		return nil, err
	}
	// The offsets are filled in as each list's place becomes known.
	blob := appendWords(nil, uint32(rs.Version), uint32(len(rs.Parameters)), headerSize, uint32(len(rs.Samplers)), 0, uint32(rs.Flags))
	for _, p := range rs.Parameters {
		blob = appendWords(blob, uint32(p.Type), uint32(p.Visibility), 0)
	}
	for i := range rs.Parameters {
		binary.LittleEndian.PutUint32(blob[headerSize+i*parameterSize+8:], uint32(len(blob)))
		blob = appendParameter(blob, &rs.Parameters[i], rs.Version)
	}
	binary.LittleEndian.PutUint32(blob[16:], uint32(len(blob)))
	for _, s := range rs.Samplers {
		blob = appendWords(blob, uint32(s.Filter), uint32(s.AddressU), uint32(s.AddressV), uint32(s.AddressW),
			lodBits(s.MipLODBias), s.MaxAnisotropy, uint32(s.ComparisonFunc), uint32(s.BorderColor),
			lodBits(s.MinLOD), lodBits(s.MaxLOD), s.Register, s.Space, uint32(s.Visibility))
		if rs.Version == abi.RootVersion12 {
			blob = appendWords(blob, uint32(s.Flags))
		}
	}
	return blob, nil
}

func appendParameter(blob []byte, p *abi.RootParameter, version abi.RootVersion) []byte {
	withFlags := func(blob []byte, flags abi.DescriptorFlags) []byte {
		if version == abi.RootVersion10 {
			return blob
		}
		return appendWords(blob, uint32(flags))
	}
	switch p.Type {
	case abi.ParameterConstants:
		return appendWords(blob, p.Register, p.Space, p.Count)
	case abi.ParameterTable:
		blob = appendWords(blob, uint32(len(p.Ranges)), uint32(len(blob)+tableSize))
		for _, r := range p.Ranges {
			blob = appendWords(blob, uint32(r.Class), uint32(r.Count), r.Register, r.Space)
			blob = appendWords(withFlags(blob, r.Flags), uint32(r.Offset))
		}
		return blob
	}
	return withFlags(appendWords(blob, p.Register, p.Space), p.Flags)
}

// encodable checks that decoding would give rs back.
func encodable(rs *abi.RootSignature) error {
	if _, known := sizesOf(rs.Version); !known {
		return fmt.Errorf("root signature version %v %w", rs.Version, ErrInexpressible)
	}
	for i, p := range rs.Parameters {
		if p.Type > abi.ParameterUAV {
			return fmt.Errorf("parameter %d: type %v %w", i, p.Type, ErrInexpressible)
		}
		flags := p.Flags
		for _, r := range p.Ranges {
			flags |= r.Flags
			if r.Class > abi.ClassSampler {
				return fmt.Errorf("parameter %d: a range of class %v %w", i, r.Class, ErrInexpressible)
			}
		}
		if flags != 0 && rs.Version == abi.RootVersion10 {
			return fmt.Errorf("parameter %d: flags %w in version 1.0", i, ErrInexpressible)
		}
	}
	for i, s := range rs.Samplers {
		if s.Flags != 0 && rs.Version != abi.RootVersion12 {
			return fmt.Errorf("static sampler %d: flags %w before version 1.2", i, ErrInexpressible)
		}
	}
	return nil
}

func appendWords(blob []byte, words ...uint32) []byte {
	for _, w := range words {
		blob = binary.LittleEndian.AppendUint32(blob, w)
	}
	return blob
}

func lodBits(l abi.LOD) uint32 { return math.Float32bits(float32(l)) }
