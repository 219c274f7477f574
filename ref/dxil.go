package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/dxil"
	"github.com/dxabi/dxabi/ref/internal/psv"
)

// dxil reads the parts of shader model 6.
func (r *reflection) dxil() error {
	r.Missing = abi.MissingTypes                                                    // No container has the T of a Load<T> or of a heap's view.
	r.Missing |= abi.MissingNestedUsage | abi.MissingGroupShared | abi.MissingCalls // until the code is read
	for _, step := range []func() error{r.pipelineState, r.module, r.companion, r.library, r.calls} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reflection) pipelineState() (err error) {
	if r.file.has("PSV0") {
		r.pipeline, err = psv.Read(r.file.part("PSV0"))
	}
	return err
}

// module reads the metadata. Without code, RDAT and PSV0 repeat some of it.
func (r *reflection) module() (err error) {
	switch {
	case r.file.hasModule():
		r.metadata, err = r.file.module()
		m := r.metadata
		r.Stage, r.Model, r.Entry = m.Stage, m.Model, m.Entry.Name
		r.Threads, r.PayloadSize, r.StageState = m.Entry.Threads, m.Entry.PayloadSize, m.Entry.State
		r.Resources, r.PayloadQualifiers = m.Resources, m.PayloadQualifiers
		if m.Stage == dxil.StageUnknown && r.pipeline.Stage > abi.StageNode { // PSV0 has its number.
			r.Stage = r.pipeline.Stage
		}
		r.Missing |= m.Missing
	case r.file.has("RDAT"):
		r.Stage = abi.StageLibrary
		r.Missing |= abi.MissingLayouts | abi.MissingState
	default:
		r.Stage, r.Entry = r.pipeline.Stage, r.pipeline.Entry
		r.Threads, r.PayloadSize = r.pipeline.Threads, r.pipeline.PayloadSize
		r.Resources, err = psv.Resources(r.file.part("PSV0"))
		r.Missing |= abi.MissingNames | abi.MissingLayouts | abi.MissingState
	}
	return err
}

// calls reads function bodies, which STAT does not have.
func (r *reflection) calls() (err error) {
	var calls dxil.Calls
	tag := r.file.first("DXIL", "ILDB")
	wantOps, wantHeap := r.opts.Ops && tag != "", r.opts.Heap && tag != ""
	if r.opts.Usage && tag != "" {
		calls, err = dxil.ReadCalls(fourCC(tag), r.file.part(tag), r.Shader)
	} else if wantOps || wantHeap {
		calls, err = dxil.ReadCalls(fourCC(tag), r.file.part(tag), nil)
	}
	if wantOps {
		r.Ops = calls.Ops
	} else {
		r.Missing |= abi.MissingOps
	}
	if wantHeap {
		r.Heap = calls.Heap
	} else {
		r.Missing |= abi.MissingHeap
	}
	return err
}
