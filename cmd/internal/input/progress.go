package input

import (
	"fmt"
	"strings"
	"time"

	"github.com/dxabi/dxabi/cmd/internal/term"
)

const (
	progressDelay    = 500 * time.Millisecond // a run shorter than this shows no bar
	progressInterval = 100 * time.Millisecond
	progressWidth    = 24
)

// A progress is a bar on the terminal's last line.
type progress struct {
	w           *term.Writer
	done, total int
	next        time.Time // when to draw it again
	cancel      func()    // set once it has been drawn
}

func newProgress(w *term.Writer, total int) *progress {
	return &progress{w: w, total: total, next: time.Now().Add(progressDelay)}
}

func (p *progress) advance(files int) {
	p.done += files
	if now := time.Now(); now.After(p.next) {
		p.next = now.Add(progressInterval)
		if p.cancel == nil {
			p.cancel = p.w.ClearOnInterrupt()
		}
		filled := progressWidth * p.done / p.total
		p.w.Status(fmt.Sprintf("[%-*s] %d/%d files", progressWidth, strings.Repeat("=", filled), p.done, p.total))
	}
}

func (p *progress) hide() {
	if p.cancel != nil {
		p.w.Status("")
		p.cancel()
	}
}
