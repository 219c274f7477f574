// Package display formats text for people: styles, diagnostics with their source
// lines, and text from shaders made harmless to print. The caller decides what a
// style looks like, so the package serves a terminal, a file and a web page alike.
package display

import "io"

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

// A Paint gives text in a style.
type Paint = func(style Style, text string) string

// Plain is the [Paint] that leaves text as it is.
func Plain(_ Style, text string) string { return text }

// ANSI is the [Paint] that wraps text in escape sequences.
func ANSI(style Style, text string) string {
	if text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// A Writer is a destination for text, with its own way to show styles.
type Writer interface {
	io.Writer
	Paint(style Style, text string) string
}

// NewWriter gives a Writer that writes to w and shows styles with paint.
func NewWriter(w io.Writer, paint Paint) Writer { return paintedWriter{w, paint} }

type paintedWriter struct {
	io.Writer
	paint Paint
}

func (w paintedWriter) Paint(style Style, text string) string { return w.paint(style, text) }
