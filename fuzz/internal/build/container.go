package build

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Part is a tag and its contents.
type Part struct {
	Tag  string
	Data []byte
}

// Container wraps parts in an unsigned container.
func Container(parts ...Part) []byte {
	at := 32 + 4*len(parts)
	var offsets []byte
	for _, p := range parts {
		offsets = append(offsets, Words(uint32(at))...)
		at += 8 + len(p.Data)
	}
	return slices.Concat([]byte("DXBC"), make([]byte, 16), Words(1, uint32(at), uint32(len(parts))), offsets, Bare(parts...))
}

// Bare writes parts one after another, as dxc -Fre does.
func Bare(parts ...Part) []byte {
	var data []byte
	for _, p := range parts {
		data = slices.Concat(data, []byte(p.Tag), Words(uint32(len(p.Data))), p.Data)
	}
	return data
}

// Features writes SFI0.
func Features(f abi.Features) Part { return Part{"SFI0", Words(uint32(f), uint32(f>>32))} }

// Words writes little-endian words.
func Words(words ...uint32) []byte {
	var data []byte
	for _, w := range words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data
}

// A pool is bytes that are referred to by offset.
type pool struct{ data []byte }

// add appends data, padded to whole words, and gives its offset.
func (p *pool) add(data []byte) uint32 {
	at := len(p.data)
	p.data = append(append(p.data, data...), make([]byte, -len(data)&3)...)
	return uint32(at)
}

func (p *pool) name(s string) uint32 { return p.add([]byte(s + "\x00")) }

// upper gives the last register of a range, as DXC works it out.
func upper(r abi.Resource) uint32 {
	if r.Count == abi.Unbounded {
		return uint32(abi.NoRegister)
	}
	return uint32(r.Register) + uint32(r.Count) - 1
}

func bit(set bool, n int) uint32 {
	if set {
		return 1 << n
	}
	return 0
}

// number gives the place of v in a format's enumeration, which starts at first.
func number[T comparable](v T, first int, enumeration ...T) uint32 {
	i := slices.Index(enumeration, v)
	if i < 0 {
		panic(fmt.Sprintf("build: the format has no number for %v", v))
	}
	return uint32(first + i)
}
