package input

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/jsonlist"
	"github.com/dxabi/dxabi/cmd/internal/snapshot"
	"github.com/dxabi/dxabi/fast/abi"
)

var errSavedTooLarge = fmt.Errorf("the JSON of one shader is larger than %d MB, which is the limit", abi.MaxSavedSize>>20)

// savedStart matches the start of a JSON object, or of a list of them, which no HLSL has.
var savedStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`) })

// isSaved reports whether text, found in a folder, is the output of reflect --json
// rather than some other JSON.
func isSaved(text []byte) bool {
	return savedStart().Match(text) && bytes.Contains(text, []byte(`"version"`)) && bytes.Contains(text, []byte(`"origin"`))
}

// readSaved yields the shaders in a snapshot or in the output of reflect --json. In the
// latter, one that is refused does not stop the rest.
func readSaved(name string, text []byte, yield func(Result)) {
	if snapshot.Detect(text) {
		readSnapshot(name, text, yield)
		return
	}
	line, counted := 1, 0
	refuse := func(offset int, err error) {
		line, counted = line+bytes.Count(text[counted:offset], []byte("\n")), offset
		list := refusal(name, CodeUnreadable, fmt.Errorf("saved reflection: %w", err))
		list[0].Pos.Line = int32(line)
		yield(Result{Name: name, Diagnostics: list, Saved: true})
	}
	values, stop, err := splitSaved(text)
	for _, v := range values {
		// Decoding would read a large value many times before it found it too deep. A struct has
		// one list, and a few more lie around the outermost.
		if v.end-v.start > 1<<20 && jsonlist.Measure(text[v.start:v.end]).Depth > abi.MaxTypeDepth+16 {
			refuse(v.start, fmt.Errorf("it nests more than %d deep, which is the limit", abi.MaxTypeDepth))
			continue
		}
		shader := new(abi.Shader)
		if err := shader.UnmarshalJSON(text[v.start:v.end]); err != nil {
			refuse(v.start, err)
			continue
		}
		shader.File = cmp.Or(shader.File, name)
		yield(Result{Name: name, Shader: shader, Saved: true})
	}
	if err != nil {
		refuse(stop, err)
	}
}

func readSnapshot(name string, text []byte, yield func(Result)) {
	shaders, err := snapshot.Read(text)
	if err != nil {
		yield(Result{Name: name, Diagnostics: refusal(name, CodeUnreadable, fmt.Errorf("snapshot: %w", err)), Saved: true})
	}
	for _, shader := range shaders {
		yield(Result{Name: name, Shader: shader, Saved: true})
	}
}

// A span is a range of offsets in a text.
type span struct{ start, end int }

// splitSaved finds JSON values one after another, however indented, or gathered
// in a list. With an error it gives the offset at which it stopped.
func splitSaved(text []byte) (values []span, stop int, err error) {
	unread := bytes.NewReader(text)
	window := &io.LimitedReader{R: unread, N: abi.MaxSavedSize + 1} // how far the decoder may look for one value
	decoder := json.NewDecoder(window)
	listed := bytes.TrimSpace(text)[0] == '['
	if listed {
		decoder.Token()
	}
	next := func() int { return len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ", \t\r\n")) }
	var value json.RawMessage
	for decoder.More() {
		start := next()
		if len(values) == abi.MaxShadersInFile {
			return nil, start, errTooMany
		}
		switch err := decoder.Decode(&value); {
		case err != nil && window.N == 0:
			return values, start, errSavedTooLarge
		case err != nil:
			return values, start, err
		}
		values = append(values, span{start, int(decoder.InputOffset())})
		window.N = int64(next()) + abi.MaxSavedSize + 1 - int64(len(text)-unread.Len())
	}
	if rest := bytes.TrimSpace(text[decoder.InputOffset():]); listed && len(rest) == 0 {
		err = io.ErrUnexpectedEOF
	} else if listed && string(rest) != "]" || !listed && len(rest) > 0 {
		err = fmt.Errorf("unexpected %.20q", rest)
	}
	return values, next(), err
}
