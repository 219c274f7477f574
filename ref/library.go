package ref

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/rdat"
	"github.com/dxabi/dxabi/ref/rootsig"
)

// library reads the functions and subobjects of an RDAT part.
func (r *reflection) library() error {
	if !r.file.has("RDAT") {
		if r.Stage == abi.StageLibrary { // Clang writes none.
			r.Missing |= abi.MissingFunctions
		}
		return nil
	}
	library, err := rdat.Open(r.file.part("RDAT"))
	if err != nil {
		return err
	}
	listed, err := library.Resources()
	if err != nil {
		return err
	}
	if !r.file.hasModule() {
		r.Resources = listed
	}
	// Functions refer to RDAT's resources by index, and the model to the module's.
	if !slices.EqualFunc(listed, r.Resources, sameSlot) {
		return &abi.FormatError{Fault: abi.FaultCorrupt, Part: fourCC("RDAT"), Detail: "its resources are not those of the code"}
	}
	r.Functions, err = library.Functions(listed)
	if err != nil {
		return err
	}
	for i, f := range r.Functions {
		entry := r.metadata.Entries[f.MangledName]
		f.Threads, f.StageState, f.Node = entry.Threads, entry.State, entry.Node
		f.ViewID = f.Features&abi.FeatureViewID != 0
		r.Functions[i] = f
	}
	for i := range library.NumSubobjects() {
		s, err := subobject(library, i)
		if err != nil {
			return err
		}
		r.Subobjects = append(r.Subobjects, s)
	}
	return nil
}

func subobject(library *rdat.Library, i int) (abi.Subobject, error) {
	record, err := library.AnySubobject(i)
	s := record.Subobject
	if err != nil || s.Kind != abi.SubobjectGlobalRootSignature && s.Kind != abi.SubobjectLocalRootSignature {
		return s, err
	}
	s.RootSignature, err = rootsig.Decode(record.Blob)
	var e *abi.FormatError
	if errors.As(err, &e) {
		e.Part = fourCC("RDAT")
		e.Offset += record.BlobOffset
		e.Detail = fmt.Sprintf("in root signature %q: %s", s.Name, e.Detail)
	}
	return s, err
}
