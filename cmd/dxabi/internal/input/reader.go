package input

import "bytes"

// A reader is one goroutine's reusable state.
type reader struct {
	*plan
	file bytes.Buffer
}

type compiler struct{}

func (*compiler) setUp(*Loader, int) error { return nil }

// read yields the shaders in j's file of saved reflection, or its refusal.
func (r *reader) read(j job, yield func(Result)) {
	name := DisplayName(j.path)
	if j.err == nil {
		j.err = readPath(&r.file, j.path, r.Stdin)
	}
	text := Text(r.file.Bytes())
	switch {
	case j.err != nil:
		yield(Result{Name: name, Diagnostics: refusal(name, CodeUnreadable, j.err)})
	case isSaved(text):
		readSaved(name, text, yield)
	}
}
