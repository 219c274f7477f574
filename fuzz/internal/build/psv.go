package build

import (
	"math/bits"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// PSV writes PSV0 in a version from 0 to 4. Resources have kinds from version 2 on.
func PSV(s *abi.Shader, version int) Part {
	strings := pool{make([]byte, 4)}
	var byStage [4]uint32
	switch s.Stage {
	case abi.StageMesh:
		byStage[2] = s.PayloadSize
	case abi.StageAmplification:
		byStage[0] = s.PayloadSize
	}
	counts := uint32(len(s.Inputs) | len(s.Outputs)<<8 | len(s.PatchConstants)<<16)
	info := slices.Concat(Words(byStage[:]...), Words(0, 1<<32-1, uint32(s.Stage-1), counts, 0),
		Words(s.Threads[:]...), Words(strings.name(s.Entry), 0))[:[]int{24, 36, 48, 52, 56}[version]]

	data := slices.Concat(Words(uint32(len(info))), info, Words(uint32(len(s.Resources))))
	stride := 16
	if version >= 2 {
		stride = 24
	}
	for i, r := range s.Resources {
		if i == 0 {
			data = append(data, Words(uint32(stride))...)
		}
		data = append(data, Words(psvType(r), uint32(r.Space), uint32(r.Register), upper(r), uint32(r.Kind), 0)[:stride]...)
	}
	if version == 0 {
		return Part{"PSV0", data}
	}
	data = slices.Concat(data, Words(uint32(len(strings.data))), strings.data, Words(1, 0))
	for i, e := range slices.Concat(s.Inputs, s.Outputs, s.PatchConstants) {
		if i == 0 {
			data = append(data, Words(16)...)
		}
		packing := uint32(bits.OnesCount8(uint8(e.Mask))|bits.TrailingZeros8(uint8(e.Mask))<<4) | bit(e.Register != abi.NoRegister, 6)
		data = append(data, Words(0, 0, 1|uint32(uint8(e.Register))<<8|packing<<16, e.Stream<<20)...)
	}
	return Part{"PSV0", data}
}

func psvType(r abi.Resource) uint32 {
	typed := map[abi.Class]uint32{abi.ClassSampler: 1, abi.ClassCBV: 2, abi.ClassSRV: 3, abi.ClassUAV: 6}[r.Class]
	switch r.Kind {
	case abi.KindRawBuffer, abi.KindRTAccelerationStructure:
		return typed + 1
	case abi.KindStructuredBuffer:
		return typed + 2 + bit(r.Counter, 0)
	}
	return typed
}
