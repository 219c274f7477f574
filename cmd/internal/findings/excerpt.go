package findings

import (
	"os"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
)

// Sources quotes the lines that diagnostics point at. The zero value is ready for use.
type Sources struct{ lines map[string][]string }

// maxSources is how many files' lines are kept at once.
const maxSources = 16

// Quote fills in the excerpts that list lacks, where the files can be read.
func (s *Sources) Quote(list abi.Diagnostics) {
	for i := range list {
		d := &list[i]
		s.quote(&d.Excerpt, d.Pos)
		for j := range d.Notes {
			s.quote(&d.Notes[j].Excerpt, d.Notes[j].Pos)
		}
	}
}

func (s *Sources) quote(excerpt *string, pos abi.Position) {
	if *excerpt != "" || pos.Line < 1 || pos.Column < 1 {
		return
	}
	lines, known := s.lines[pos.File]
	if !known {
		if s.lines == nil || len(s.lines) == maxSources {
			s.lines = map[string][]string{}
		}
		// A #line directive may name anything, a pipe or a device too.
		if info, err := os.Stat(pos.File); err == nil && info.Mode().IsRegular() && pos.File != "-" {
			data, _ := input.ReadFile(pos.File, nil)
			lines = strings.SplitN(string(input.Text(data)), "\n", maxLines+1)
		}
		s.lines[pos.File] = lines
	}
	if int(pos.Line) <= min(len(lines), maxLines) && len(lines[pos.Line-1]) <= maxLineLength {
		*excerpt = strings.Clone(strings.TrimSuffix(lines[pos.Line-1], "\r"))
	}
}

// Lines past these are not quoted.
const (
	maxLines      = 1 << 20
	maxLineLength = 1 << 14
)
