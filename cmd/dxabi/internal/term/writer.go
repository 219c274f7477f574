// Package term wraps standard output and standard error. It decides whether they
// take colour, keeps what is written to the two in order, and draws a progress bar.
package term

import (
	"bufio"
	"io"
	"os"
	"slices"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/interrupt"
	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
	"golang.org/x/term"
)

// A Writer is standard output or standard error. It keeps the first error of any
// write, which Flush returns.
type Writer struct {
	MSVC bool // print diagnostics as -fdiagnostics-format=msvc asks
	Once bool // print each diagnostic only once, however many permutations repeat it

	printed  map[diagnosticKey]bool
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
			_, err := w.buf.Write(display.SafeJSON(p))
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

// Paint gives text in the style if w takes colour, and otherwise unchanged. Any
// goroutine may call it.
func (w *Writer) Paint(style display.Style, text string) string {
	if !w.colour {
		return text
	}
	return display.ANSI(style, text)
}

type diagnosticKey struct {
	pos     abi.Position
	message string
}

// wasPrinted reports whether d has been seen before, and records it.
func (w *Writer) wasPrinted(d abi.Diagnostic) bool {
	const remembered = 1 << 16
	if w.printed == nil || len(w.printed) == remembered {
		w.printed = map[diagnosticKey]bool{}
	}
	key := diagnosticKey{d.Pos, d.Message}
	before := w.printed[key]
	w.printed[key] = true
	return before
}

// Diagnostics prints list in the form that w.MSVC selects.
func (w *Writer) Diagnostics(list abi.Diagnostics) {
	if w.Once {
		list = slices.DeleteFunc(slices.Clone(list), w.wasPrinted)
	}
	if w.MSVC {
		display.DiagnosticsForMSBuild(w, list)
	} else {
		display.Diagnostics(w, list)
	}
}
