package fast

import (
	"errors"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/rdat"
	"github.com/dxabi/dxabi/fast/internal/wire"
)

var tagRDAT = abi.FourCC{'R', 'D', 'A', 'T'}

// readLibrary reads the functions and subobjects of an RDAT part.
func (r *Reflector) readLibrary(data []byte, hasModule bool) error {
	s := &r.shader
	listed, err := r.libraryResources(data)
	if err != nil {
		return err
	}
	if !hasModule {
		s.Resources = listed
	} else if err := sameResources(listed, s.Resources); err != nil {
		return err
	}
	r.functions, err = r.rdat.AppendFunctions(r.functions[:0], listed, &r.names)
	if err != nil {
		return err
	}
	for i := range r.functions {
		f := &r.functions[i]
		if entry := r.module.EntryPoint(f.MangledName); entry != nil {
			f.Threads, f.StageState, f.Node = entry.Threads, entry.State, entry.Node
		}
		f.ViewID = f.Features&abi.FeatureViewID != 0
	}
	r.subobjects = r.subobjects[:0]
	r.exports.Reset()
	s.Functions, s.Subobjects = r.functions, wire.Extend(&r.subobjects, r.rdat.NumSubobjects())
	for i := range s.Subobjects {
		if err := r.readSubobject(i, &s.Subobjects[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reflector) libraryResources(data []byte) (_ []abi.Resource, err error) {
	if err = r.rdat.Reset(data); err == nil {
		r.resources, err = r.rdat.AppendResources(r.resources[:0], &r.names)
	}
	return r.resources, err
}

// sameResources checks that functions' indexes into RDAT's resources fit the module's too.
func sameResources(listed, declared []abi.Resource) error {
	same := len(listed) == len(declared)
	for i := 0; same && i < len(listed); i++ {
		same = sameSlot(&listed[i], &declared[i])
	}
	if !same {
		return &abi.FormatError{Fault: abi.FaultCorrupt, Part: tagRDAT, Detail: "its resources are not those of the code"}
	}
	return nil
}

func (r *Reflector) readSubobject(i int, s *abi.Subobject) error {
	var record rdat.Subobject
	if err := r.rdat.AnySubobject(i, &record); err != nil {
		return err
	}
	s.Name, s.Kind, s.Flags = r.names.String(record.Name), record.Kind, record.Flags
	s.MaxPayloadSize, s.MaxAttributeSize, s.MaxRecursionDepth = record.MaxPayloadSize, record.MaxAttributeSize, record.MaxRecursionDepth
	switch s.Kind {
	case abi.SubobjectGlobalRootSignature, abi.SubobjectLocalRootSignature:
		rs, err := r.rootSignatures.Decode(record.RootSignature)
		if e, ok := errors.AsType[*abi.FormatError](err); ok {
			e.Part, e.Offset = tagRDAT, e.Offset+record.RootSignatureOffset
			e.Detail = fmt.Sprintf("in root signature %q: %s", s.Name, e.Detail)
		}
		s.RootSignature = rs
		return err
	case abi.SubobjectAssociation:
		s.Subobject, s.Exports = r.names.String(record.Subobject), r.exports.Make(len(record.Exports))
		for j, export := range record.Exports {
			s.Exports[j] = r.names.String(export)
		}
	case abi.SubobjectHitGroup:
		s.Type = record.Type
		s.AnyHit, s.ClosestHit, s.Intersection = r.names.String(record.AnyHit), r.names.String(record.ClosestHit), r.names.String(record.Intersection)
	}
	return nil
}
