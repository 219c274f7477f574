package subobject

import (
	"bytes"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/intern"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// List gives the subobjects in order as the model that checks take, with root
// signatures decoded; equal ones share one value. The result is the caller's to
// keep. A blob that is no root signature is an [*abi.FormatError], wrapped with
// the subobject's name.
func (s *Store) List() ([]abi.Subobject, error) {
	l := lister{store: s, strings: map[intern.Handle]string{}, signatures: map[intern.Handle]*abi.RootSignature{}}
	list := make([]abi.Subobject, 0, s.Len())
	for sub := range s.All() {
		plain, err := l.plain(sub.record())
		if err != nil {
			return nil, fmt.Errorf("%.200q: %w", plain.Name, err)
		}
		list = append(list, plain)
	}
	return list, nil
}

// A lister converts each distinct name and blob once, so that the list is no
// larger than the store.
type lister struct {
	store      *Store
	file       container.File
	decoder    rootsig.Decoder
	strings    map[intern.Handle]string
	signatures map[intern.Handle]*abi.RootSignature
}

func (l *lister) string(h intern.Handle) string {
	if _, ok := l.strings[h]; !ok {
		l.strings[h] = string(l.store.bytes.Bytes(h))
	}
	return l.strings[h]
}

// decode reads a root signature, bare or in a container.
func (l *lister) decode(blob []byte) (*abi.RootSignature, error) {
	if bytes.HasPrefix(blob, []byte("DXBC")) {
		if err := l.file.Reset(blob); err != nil {
			return nil, err
		}
		blob, _ = l.file.Find("RTS0") // Without one it is empty, which is an error.
	}
	return l.decoder.Decode(blob)
}

func (l *lister) plain(r record) (s abi.Subobject, err error) {
	s.Name, s.Kind = l.string(r.name), r.kind
	switch r.kind {
	case abi.SubobjectStateObjectConfig:
		s.Flags = abi.SubobjectFlags(r.numbers[0])
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		blob := r.texts[0]
		if l.signatures[blob] == nil {
			l.signatures[blob], err = l.decode(l.store.bytes.Bytes(blob))
		}
		s.RootSignature = l.signatures[blob]
	case abi.SubobjectAssociation:
		s.Subobject = l.string(r.texts[0])
		for _, export := range l.store.exports[r.numbers[0]:r.numbers[1]] {
			s.Exports = append(s.Exports, l.string(export))
		}
	case abi.SubobjectShaderConfig:
		s.MaxPayloadSize, s.MaxAttributeSize = r.numbers[0], r.numbers[1]
	case abi.SubobjectPipelineConfig, abi.SubobjectPipelineConfig1:
		s.MaxRecursionDepth, s.Flags = r.numbers[0], abi.SubobjectFlags(r.numbers[1])
	case abi.SubobjectHitGroup:
		s.Type = abi.HitGroupType(r.numbers[0])
		s.AnyHit, s.ClosestHit, s.Intersection = l.string(r.texts[0]), l.string(r.texts[1]), l.string(r.texts[2])
	}
	return s, err
}
