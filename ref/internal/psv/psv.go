package psv

import (
	"encoding/binary"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/wire"
)

// runtimeInfo is DXC's PSVRuntimeInfo3. Each version adds to the end.
type runtimeInfo struct {
	ByStage            [4]uint32
	MinLanes, MaxLanes uint32

	// Version 1, of 36 bytes.
	Stage, UsesViewID uint8
	MaxVertices       uint16
	Elements          [3]uint8 // inputs, outputs, patch constants
	Vectors           [5]uint8

	Threads [3]uint32 // Version 2, of 48 bytes.
	Entry   uint32    // Version 3, of 52 bytes.
}

// An Info is what a PSV0 part says besides its resources. What its version does
// not have is zero.
type Info struct {
	Stage       abi.Stage
	Threads     [3]uint32
	PayloadSize uint32
	Entry       string

	Inputs, Outputs, PatchConstants Signature
}

// A reader goes through the part from its start.
type reader struct {
	wire.Part
	at        int64
	info      wire.Span
	resources []wire.Span
}

func (r *reader) take(size int64, what string) wire.Span {
	span := r.Sub(r.All(), r.at, size, what)
	r.at += size
	return span
}

func (r *reader) word(what string) uint32 { return wire.Decode[uint32](&r.Part, r.take(4, what)) }

func (r *reader) table(count, stride uint32, what string) []wire.Span {
	rows := r.Table(r.All(), r.at, count, stride, 16, what)
	r.at += int64(len(rows)) * int64(stride)
	return rows
}

// open reads what every version has: the info and the resources.
func open(data []byte) *reader {
	r := &reader{Part: wire.Part{Tag: abi.FourCC([]byte("PSV0")), Data: data}}
	size := r.word("the size of the info")
	if size < 24 {
		r.Fail(abi.FaultCorrupt, 0, "the info takes at least 24 bytes, not %d", size)
	}
	r.info = r.take(int64(size), "the info")
	if count := r.word("the number of resources"); count > 0 {
		r.resources = r.table(count, r.word("the size of a resource"), "resources")
	}
	return r
}

// Read reads the contents of a PSV0 part.
func Read(data []byte) (Info, error) {
	r := open(data)
	if r.Err != nil || r.info.Len() < 36 {
		return Info{}, r.Err
	}
	head := wire.Decode[runtimeInfo](&r.Part, r.info)
	info := Info{Stage: wire.Stage(uint32(head.Stage)), Threads: head.Threads}
	switch info.Stage {
	case abi.StageMesh:
		info.PayloadSize = head.ByStage[2]
	case abi.StageAmplification:
		info.PayloadSize = head.ByStage[0]
	}
	strings := r.take(int64(r.word("the size of the strings")), "the string table")
	r.take(4*int64(r.word("the number of indexes")), "the index table")
	if r.info.Len() >= int64(binary.Size(head)) && strings.Len() > 0 {
		info.Entry = r.Name(strings, head.Entry)
	}
	if head.Elements != [3]uint8{} {
		stride := r.word("the size of a signature element")
		info.Inputs = r.signature(head.Elements[0], stride)
		info.Outputs = r.signature(head.Elements[1], stride)
		info.PatchConstants = r.signature(head.Elements[2], stride)
	}
	return info, r.Err
}

// bindInfo is DXC's PSVResourceBindInfo1. Before validator 1.6 it ends with Range.
type bindInfo struct {
	Type        resourceType
	Range       wire.Range
	Kind, Flags uint32
}

type resourceType uint32

const (
	sampler resourceType = iota + 1
	cbv
	srvTyped
	srvRaw // also an acceleration structure
	srvStructured
	uavTyped
	uavRaw
	uavStructured
	uavStructuredWithCounter
)

// Resources reads the resources of a PSV0 part. A kind that the part neither
// states nor implies is left invalid.
func Resources(data []byte) ([]abi.Resource, error) {
	r := open(data)
	var resources []abi.Resource
	for _, row := range r.resources {
		record := wire.Decode[bindInfo](&r.Part, row)
		var res abi.Resource
		switch record.Type {
		case sampler:
			res = abi.Resource{Class: abi.ClassSampler, Kind: abi.KindSampler}
		case cbv:
			res = abi.Resource{Class: abi.ClassCBV, Kind: abi.KindCBuffer}
		case srvTyped, srvRaw:
			res = abi.Resource{Class: abi.ClassSRV}
		case srvStructured:
			res = abi.Resource{Class: abi.ClassSRV, Kind: abi.KindStructuredBuffer}
		case uavTyped:
			res = abi.Resource{Class: abi.ClassUAV}
		case uavRaw:
			res = abi.Resource{Class: abi.ClassUAV, Kind: abi.KindRawBuffer}
		case uavStructured:
			res = abi.Resource{Class: abi.ClassUAV, Kind: abi.KindStructuredBuffer}
		case uavStructuredWithCounter:
			res = abi.Resource{Class: abi.ClassUAV, Kind: abi.KindStructuredBuffer, Counter: true}
		default:
			r.Fail(abi.FaultUnsupported, row.Start, "unknown resource type %d", record.Type)
		}
		if kind := wire.Kind(record.Kind); kind != abi.KindInvalid {
			res.Kind = kind
		}
		r.Bind(&res, row.Start, record.Range)
		if r.Err != nil {
			break
		}
		resources = append(resources, res)
	}
	return resources, r.Err
}
