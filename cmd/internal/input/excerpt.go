package input

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Lines past these limits are not quoted.
const (
	maxLines      = 1 << 20
	maxLineLength = 1 << 14
)

func splitLines(data []byte) []string {
	text := strings.ReplaceAll(strings.ReplaceAll(string(abi.DecodeText(data)), "\r\n", "\n"), "\r", "\n")
	lines := strings.SplitN(text, "\n", maxLines+1)
	return lines[:min(len(lines), maxLines)]
}

// Lines gives the lines of a text file that the run has read, and nothing for any
// other name. The caller must not change them.
func (f *Files) Lines(name string) []string {
	kept := f.lookUp(name)
	f.mutex.Lock()
	dropped := kept == nil && f.inputs[clean(name)]
	f.mutex.Unlock()
	if dropped {
		f.Read(name)
		kept = f.lookUp(name)
	}
	if kept == nil {
		return nil
	}
	return kept.lines()
}

// Line gives the text of the line at pos, or "" if the run has not read it.
func (f *Files) Line(pos abi.Position) string {
	if pos.Line < 1 {
		return ""
	}
	lines := f.Lines(pos.File)
	if int(pos.Line) > len(lines) || len(lines[pos.Line-1]) > maxLineLength {
		return ""
	}
	return strings.Clone(lines[pos.Line-1])
}

// Quote fills in the excerpts that list lacks, from the text that was read.
func (f *Files) Quote(list abi.Diagnostics) {
	quote := func(excerpt *string, pos abi.Position) {
		if *excerpt == "" && pos.Column > 0 {
			*excerpt = f.Line(pos)
		}
	}
	for i := range list {
		d := &list[i]
		quote(&d.Excerpt, d.Pos)
		for j := range d.Notes {
			quote(&d.Notes[j].Excerpt, d.Notes[j].Pos)
		}
	}
}
