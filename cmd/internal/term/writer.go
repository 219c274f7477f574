// Package term writes for people: colour where it is wanted, diagnostics with
// their source lines, and text from shaders made harmless to a terminal.
package term

import (
	"bufio"
	"io"
	"os"

	"github.com/dxabi/dxabi/cmd/internal/interrupt"
	"golang.org/x/term"
)

// A Writer is standard output or standard error. It keeps the first error of any
// write, which Flush returns.
type Writer struct {
	buf      *bufio.Writer
	raw      io.Writer // what buf writes to
	other    *Writer   // standard error for standard output, and the reverse
	buffered bool
	status   bool // a status line is showing
	terminal bool
	colour   bool
}

// NewPair wraps standard output, which it buffers, and standard error. What is
// written to the two appears in the order written.
func NewPair(stdout, stderr io.Writer) (out, errs *Writer) {
	out, errs = newWriter(stdout), newWriter(stderr)
	out.other, errs.other, out.buffered = errs, out, true
	return out, errs
}

// NewFile wraps an output file, which takes no colour.
func NewFile(file io.Writer) *Writer {
	return &Writer{buf: bufio.NewWriterSize(file, bufferSize), buffered: true}
}

const bufferSize = 64 << 10

func newWriter(w io.Writer) *Writer {
	file, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &Writer{
		buf:      bufio.NewWriterSize(w, bufferSize),
		raw:      w,
		terminal: terminal,
		colour:   terminal && os.Getenv("NO_COLOR") == "",
	}
}

// Write implements [io.Writer].
func (w *Writer) Write(p []byte) (int, error) {
	if w.buffered {
		if w.terminal {
			w.other.Status("")
			_, err := w.buf.Write(safeJSON(p))
			return len(p), err
		}
		return w.buf.Write(p)
	}
	w.other.Flush()
	if w.status {
		w.status = false
		w.buf.WriteString(eraseLine)
	}
	w.buf.Write(p)
	return len(p), w.Flush()
}

const eraseLine = "\r\x1b[K"

// Status shows text on the terminal's last line until anything else is written
// there. It is for standard error, and does nothing unless that is a terminal.
func (w *Writer) Status(text string) {
	if w.terminal && (w.status || text != "") {
		w.Write([]byte(text))
		w.status = text != ""
	}
}

// ClearOnInterrupt has the status line erased if a signal ends the program before
// cancel is called.
func (w *Writer) ClearOnInterrupt() (cancel func()) {
	if !w.terminal {
		return func() {}
	}
	return interrupt.Defer(func() { io.WriteString(w.raw, eraseLine) })
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.buf.Flush() }

// A Style is the parameter of an ANSI SGR sequence.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "1;32"
	Yellow Style = "1;33"
	Cyan   Style = "1;36"
)

// Paint gives text in the style if w takes colour, and otherwise unchanged. Any
// goroutine may call it.
func (w *Writer) Paint(style Style, text string) string {
	if !w.colour || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
