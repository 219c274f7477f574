package input

import (
	"bytes"
	"maps"
	"slices"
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

// InputName gives the name under which [Files.Inputs] lists a file.
func (f *Files) InputName(name string) string { return clean(name) }

// Containing gives, sorted, the text files that the run has read and that have some text in them.
func (f *Files) Containing(text string) (names []string) {
	f.mutex.Lock()
	all := slices.Sorted(maps.Keys(f.texts))
	f.mutex.Unlock()
	for _, name := range all {
		if kept := f.text(name); kept != nil && bytes.Contains(abi.DecodeText(kept.data), []byte(text)) {
			names = append(names, name)
		}
	}
	return names
}

// text gives a file that was kept, and reads it again if it has been dropped since.
func (f *Files) text(name string) *keptFile {
	f.mutex.Lock()
	dropped := f.kept[clean(name)] == nil && f.texts[clean(name)]
	f.mutex.Unlock()
	if dropped {
		f.Read(name)
	}
	return f.lookUp(name)
}

// Lines gives the lines of a text file that the run has read, and nothing for any
// other name. The caller must not change them.
func (f *Files) Lines(name string) []string {
	kept := f.text(name)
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
