package psv

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

var tag = abi.FourCC{'P', 'S', 'V', '0'}

// The sizes of the info's versions.
const (
	size0 = 24
	size1 = 36
	size3 = 52
)

// An Info is what a PSV0 part says besides its resources. What its version does
// not have is zero.
type Info struct {
	Stage       abi.Stage
	Threads     [3]uint32
	PayloadSize uint32
	Entry       []byte

	Inputs, Outputs, PatchConstants Signature
}

// Read reads the contents of a PSV0 part into info.
func Read(data []byte, info *Info) error {
	*info = Info{}
	p := wire.NewPart(tag, data)
	head, _, at := readFront(&p)
	if head.Len() < size1 {
		return p.Err()
	}
	info.Stage = wire.Stage(uint32(head.U8(24)))
	switch info.Stage {
	case abi.StageMesh:
		info.PayloadSize = head.U32(8)
	case abi.StageAmplification:
		info.PayloadSize = head.U32(0)
	}
	info.Threads = [3]uint32{head.U32(36), head.U32(40), head.U32(44)}

	strings := p.Record(at+4, int64(word(&p, at, "the size of the strings")), "the string table")
	at = strings.End()
	at = p.Record(at+4, 4*int64(word(&p, at, "the number of indexes")), "the index table").End()
	if head.Len() >= size3 && strings.Len() > 0 {
		info.Entry = p.Name(strings, head.U32(48))
	}
	if head.U8(28)|head.U8(29)|head.U8(30) != 0 {
		stride := word(&p, at, "the size of a signature element")
		at += 4
		for i, s := range [...]*Signature{&info.Inputs, &info.Outputs, &info.PatchConstants} {
			if at == p.All().Len() { // naga counts elements that it does not write
				break
			}
			s.elements = p.Table(p.All(), at, uint32(head.U8(28+i)), stride, wire.Shape{What: "signature elements", MinSize: 16})
			at += s.elements.Size()
		}
	}
	return p.Err()
}

// readFront finds the info and the resources, and gives the offset after them.
func readFront(p *wire.Part) (info wire.Record, resources wire.Table, end int64) {
	size := word(p, 0, "the size of the info")
	if size < size0 && p.OK() {
		p.Fail(abi.FaultCorrupt, 0, "the info takes at least %d bytes, not %d", size0, size)
	}
	info = p.Record(4, int64(size), "the info")
	count := word(p, info.End(), "the number of resources")
	end = info.End() + 4
	if count == 0 {
		return info, resources, end
	}
	stride := word(p, end, "the size of a resource")
	resources = p.Table(p.All(), end+4, count, stride, wire.Shape{What: "resources", MinSize: 16})
	return info, resources, end + 4 + resources.Size()
}

func word(p *wire.Part, at int64, what string) uint32 { return p.Record(at, 4, what).U32(0) }
