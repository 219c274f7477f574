package input

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// savedStart matches the start of a JSON object, or of a list of them, which no HLSL has.
var savedStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`) })

// isSaved reports whether text, found in a folder, is the output of reflect --json
// rather than some other JSON.
func isSaved(text []byte) bool {
	return savedStart().Match(text) && bytes.Contains(text, []byte(`"version"`)) && bytes.Contains(text, []byte(`"origin"`))
}

// readSaved yields the shaders in the output of reflect --json: objects one
// after another, however indented, or gathered in a list.
func readSaved(name string, text []byte, yield func(Result)) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	listed := bytes.TrimSpace(text)[0] == '['
	if listed {
		decoder.Token()
	}
	refuse := func(offset int64, err error) {
		rest := bytes.TrimLeft(text[offset:], ", \t\r\n")
		line := 1 + bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
		list := refusal(name, CodeUnreadable, fmt.Errorf("saved reflection: %w", err))
		list[0].Pos.Line = int32(line)
		yield(Result{Name: name, Diagnostics: list})
	}
	for decoder.More() {
		start, shader := decoder.InputOffset(), new(abi.Shader)
		if err := decoder.Decode(shader); err != nil {
			refuse(start, err)
			return
		}
		if shader.File == "" {
			shader.File = name
		}
		yield(Result{Name: name, Shader: shader, Saved: true})
	}
	end := decoder.InputOffset()
	if rest := string(bytes.TrimSpace(text[end:])); listed && rest == "" {
		refuse(end, io.ErrUnexpectedEOF)
	} else if listed && rest != "]" || !listed && rest != "" {
		refuse(end, fmt.Errorf("unexpected %.20q", rest))
	}
}
