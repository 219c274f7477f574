package term

import (
	"fmt"
	"strings"
	"time"
)

const (
	progressDelay    = 500 * time.Millisecond // a run shorter than this shows no bar
	progressInterval = 100 * time.Millisecond
	progressWidth    = 24
)

// A progressBar is drawn on the terminal's last line.
type progressBar struct {
	w      *Writer
	next   time.Time // when to draw it again; zero between runs
	cancel func()    // set once it has been drawn
}

// ProgressBar gives a function that shows how many of a run's files are done. The
// bar is erased when all are, and the function can then serve another run.
func (w *Writer) ProgressBar() func(done, total int) { return (&progressBar{w: w}).update }

func (p *progressBar) update(done, total int) {
	switch now := time.Now(); {
	case done == total:
		if p.cancel != nil {
			p.w.Status("")
			p.cancel()
		}
		p.next, p.cancel = time.Time{}, nil
	case p.next.IsZero():
		p.next = now.Add(progressDelay)
	case now.After(p.next):
		p.next = now.Add(progressInterval)
		if p.cancel == nil {
			p.cancel = p.w.ClearOnInterrupt()
		}
		p.w.Status(fmt.Sprintf("[%-*s] %d/%d files", progressWidth, strings.Repeat("=", progressWidth*done/total), done, total))
	}
}
