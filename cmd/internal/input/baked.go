package input

import (
	"cmp"
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
)

// readBaked yields the shaders in the output of bake. Like saved JSON, they were
// reflected earlier from other files.
func (r *reader) readBaked(name string, data []byte, yield func(Result)) {
	refuse := func(err error) {
		yield(Result{Name: name, Diagnostics: refusal(name, CodeUnreadable, fmt.Errorf("baked file: %w", err)), Saved: true})
	}
	err := r.baked.Reset(data)
	if err == nil && r.baked.Len() > abi.MaxShadersInFile {
		err = errTooMany
	}
	if err != nil {
		refuse(err)
		return
	}
	for i := range r.baked.Len() {
		shader, err := r.baked.Shader(i)
		if err != nil {
			refuse(err)
			return
		}
		shader.File = cmp.Or(shader.File, name)
		yield(Result{Name: name, Shader: shader, Saved: true, BakedName: r.baked.Name(i)})
	}
}
