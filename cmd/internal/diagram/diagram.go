// Package diagram draws the buffers of shaders as 16-byte rows, as text or SVG,
// and looks for orders of their members that take less room. It also draws two
// layouts side by side (compare.go).
//
// A shader's types become spans of bytes (spans.go), the spans become rows of cells (rows.go),
// and only the last step depends on whether the output is text or SVG. Offsets are drawn as
// given, so a shader read from JSON may have members that are out of order or overlap.
package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/fast/abi"
)

const rowSize = 16

// A subject is one buffer or type to draw.
type subject struct {
	name   string
	title  string
	rules  abi.Rules
	size   uint32
	fields []abi.Field
	owner  *abi.Struct // the struct that has the fields; nil if a cbuffer declares them directly

	sizeIsStride bool // it is an element of a structured buffer
}

// subjects lists what there is to draw in s: constant buffers first.
func subjects(s *abi.Shader) []subject {
	var constant, others []subject
	for i := range s.Resources {
		r := &s.Resources[i]
		facts := r.Registers()
		if r.Space != 0 && r.Space != abi.NoSpace {
			facts += fmt.Sprintf(", space%d", r.Space)
		}
		if s.Target == abi.TargetVulkan {
			facts = r.Vulkan.String()
		}
		if r.Unused {
			facts += ", unused"
		}
		sub := subject{name: r.Name, title: fmt.Sprintf("%s (%s)", clean(strings.TrimSpace(r.TypeName()+" "+r.Name)), facts)}
		switch r.Kind {
		case abi.KindCBuffer, abi.KindTBuffer:
			sub.rules, sub.size, sub.fields = abi.RulesCBuffer, r.Size, r.Fields
			if len(r.Fields) == 1 && r.Fields[0].Name == r.Name && r.Fields[0].Offset == 0 { // ConstantBuffer<T>
				sub.setType(r.Name, r.Fields[0].Type)
			}
			constant = append(constant, sub)
		case abi.KindStructuredBuffer:
			sub.size, sub.sizeIsStride = r.Stride, true
			if r.Element != nil {
				sub.setType("element", *r.Element)
			}
			others = append(others, sub)
		}
	}
	for _, t := range s.Types {
		sub := subject{name: t.Name, title: fmt.Sprintf("%s (%s rules)", clean(t.Name), t.Rules), rules: t.Rules, size: t.Type.Size}
		if t.Type.Struct != nil {
			sub.title = "struct " + sub.title
		}
		if t.Rules == abi.RulesCBuffer {
			sub.size = uint32(min(roundUp(uint64(sub.size)), 1<<32-rowSize))
		}
		sub.sizeIsStride = t.Rules == abi.RulesStructured
		sub.setType(t.Name, t.Type)
		others = append(others, sub)
	}
	return append(constant, others...)
}

// setType makes sub one value of type t, which is called name unless it is a struct.
func (sub *subject) setType(name string, t abi.Type) {
	if t.Struct != nil && len(t.Dims) == 0 {
		sub.fields, sub.owner = t.Struct.Fields, t.Struct
	} else {
		sub.fields = []abi.Field{{Name: name, Type: t}}
	}
}

// Names gives those of the buffers and types that would be drawn of s.
func Names(s *abi.Shader) []string {
	var names []string
	for _, sub := range subjects(s) {
		names = append(names, sub.name)
	}
	return names
}

// A figure is a subject ready to be drawn as text or SVG. Its text is safe to print.
type figure struct {
	title, totals string
	spans         []span // what the rows' cells point to
	rows          []row
	orders        []order
	overlaps      []string // a sentence for each member that starts within another
}

// A sheet is the figures of one shader.
type sheet struct {
	file    string
	figures []figure
	note    string
}

// A drawing makes sheets and figures, which share one limit on the values drawn.
type drawing struct {
	valuesLeft int
	drawOrders bool // also draw a subject in its smaller order
}

func newDrawing() *drawing { return &drawing{valuesLeft: abi.MaxDrawnValues} }

// checkPrintable refuses a shader whose types are too large to walk.
func checkPrintable(s *abi.Shader) error {
	if err := s.Printable(); err != nil {
		return abi.Diagnostics{{Pos: abi.Position{File: s.File}, Message: err.Error()}}
	}
	return nil
}

func (d *drawing) sheet(s *abi.Shader) (sheet, error) {
	if err := checkPrintable(s); err != nil {
		return sheet{}, err
	}
	out, used, advice := sheet{file: display.Safe(s.File)}, usedBytes{}, newAdviser()
	for _, sub := range subjects(s) {
		f := figure{title: sub.title}
		if len(sub.fields) == 0 && s.Missing&abi.MissingLayouts != 0 {
			f.totals = "members not known"
			out.note = "This container has no reflection. Give its -Fre file with --reflection, or the source."
		} else {
			f.overlaps = overlaps(sub.fields)
			f.totals = fmt.Sprintf("%d bytes", sub.size)
			if len(f.overlaps) == 0 { // Shared bytes would count twice.
				f.totals = totals(uint64(sub.size), used.ofFields(sub.fields))
			}
			colours := coloursOf(sub.fields)
			values := d.spans(sub.fields, colours)
			f.spans, f.rows = values.spans, values.rows(sub.size)
			if s.Target == abi.TargetDirect3D { // The adviser knows only Direct3D's rules.
				f.orders = advice.orders(sub)
			}
			if len(f.orders) > 0 && f.orders[0].fields != nil && d.drawOrders {
				f.orders[0].rows = d.spans(f.orders[0].fields, colours).rows(f.orders[0].size)
			}
		}
		out.figures = append(out.figures, f)
	}
	if len(out.figures) == 0 {
		out.note = "No constant or structured buffers are declared. A container does not describe those in a descriptor heap; from source, --type NAME draws any struct."
	}
	return out, nil
}

func totals(size, used uint64) string {
	if used >= size {
		return fmt.Sprintf("%d bytes, no padding", size)
	}
	return fmt.Sprintf("%d bytes, %d of them padding (%.0f%%)", size, size-used, 100*float64(size-used)/float64(size))
}

// overlaps describes the first few members that explicit offsets have put within
// another. The rows show only one owner for a byte.
func overlaps(fields []abi.Field) (sentences []string) {
	const shown = 20
	var sized []*abi.Field
	for i := range fields {
		if fields[i].Type.Size != 0 && !sharesUnit(fields, i) {
			sized = append(sized, &fields[i])
		}
	}
	slices.SortStableFunc(sized, func(a, b *abi.Field) int { return cmp.Compare(a.Offset, b.Offset) })
	var highest *abi.Field
	var end uint64
	for _, f := range sized {
		if uint64(f.Offset) < end {
			if len(sentences) == shown {
				return append(sentences, "More members overlap.")
			}
			sentences = append(sentences, fmt.Sprintf("%s (%d bytes at %d) overlaps %s.", clean(f.Name), f.Type.Size, f.Offset, clean(highest.Name)))
		}
		if last := uint64(f.Offset) + uint64(f.Type.Size); last > end {
			highest, end = f, last
		}
	}
	return sentences
}

// usedBytes counts the bytes that hold values, once for each struct.
type usedBytes map[*abi.Struct]uint64

func (u usedBytes) ofFields(fields []abi.Field) (total uint64) {
	for i := range fields {
		if !sharesUnit(fields, i) {
			total += u.ofType(&fields[i].Type)
		}
	}
	return total
}

func (u usedBytes) ofType(t *abi.Type) uint64 {
	one := uint64(t.Scalar.Size()) * uint64(max(t.Rows, 1)) * uint64(max(t.Columns, 1))
	if t.Struct != nil {
		if _, ok := u[t.Struct]; !ok {
			u[t.Struct] = u.ofFields(t.Struct.Fields)
		}
		one = u[t.Struct]
	}
	return min(min(one, uint64(t.Size))*uint64(max(t.Elements(), 1)), uint64(t.Size))
}

// sharesUnit reports whether fields[i] is a bitfield in the same integer as the one before.
func sharesUnit(fields []abi.Field, i int) bool {
	return i > 0 && fields[i].BitWidth != 0 && fields[i-1].BitWidth != 0 && fields[i].Offset == fields[i-1].Offset
}

// coloursOf numbers the members, so that each keeps its colour in another order.
func coloursOf(fields []abi.Field) map[string]int {
	colours := map[string]int{}
	for i := range fields {
		colours[fields[i].Name] = i
	}
	return colours
}

func roundUp(n uint64) uint64 { return (n + rowSize - 1) / rowSize * rowSize }

// maxLabel is more characters than any cell or heading has room for.
const maxLabel = 120

// clean makes a name from a shader safe to print, and of bounded length.
func clean(name string) string {
	return head(display.Safe(name[:min(len(name), 4*maxLabel)]), maxLabel)
}

// head and tail cut text to width characters, and mark the cut.
func head(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return string(runes[:width-1]) + "…"
	}
	return text
}

func tail(text string, width int) string {
	if runes := []rune(text); len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return text
}
