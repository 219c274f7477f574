package check

import "github.com/dxabi/dxabi/fast/abi"

// A layoutCheck looks for constant buffer members that DXC mishandles. It visits
// each struct once, since types form a graph.
type layoutCheck struct {
	*checker
	s    *abi.Shader
	seen map[*abi.Struct]bool
}

func (l layoutCheck) fields(buffer *abi.Resource, fields []abi.Field, depth int) {
	for i := range fields {
		f := &fields[i]
		if inner := f.Type.Struct; inner != nil && !l.seen[inner] && depth < abi.MaxTypeDepth {
			l.seen[inner] = true
			l.fields(buffer, inner.Fields, depth+1)
		}
		switch {
		case f.Type.Scalar.Size() != 8 || l.s.Origin == abi.OriginDXBC:
		case f.Type.Major != abi.MajorNone:
			l.wideMatrix(buffer, f)
		default:
			l.wideNumber(buffer, f)
		}
	}
}

// wideNumber checks a scalar or vector of 64 bits, which DXC lets a packoffset put anywhere.
func (l layoutCheck) wideNumber(buffer *abi.Resource, f *abi.Field) {
	if inRow := f.Offset % 16; inRow%8 != 0 || inRow != 0 && f.Type.Columns > 1 {
		l.warn(CodeMisalignedMember, in(l.s, place(f.Pos, buffer.Pos)), "%v %q in %q is at offset %d, from where DXC cannot load it correctly",
			f.Type, f.Name, buffer.Name, f.Offset).fix("place a 64-bit scalar at component x or z, and a vector at x")
	}
}

// wideMatrix checks a matrix of 64-bit numbers. DXC's TranslateConstBufMatLdLegacy
// steps two rows for each of its vectors, even where the layout gives it one.
func (l layoutCheck) wideMatrix(buffer *abi.Resource, f *abi.Field) {
	vectors, length, unit := f.Type.Columns, f.Type.Rows, "column"
	if f.Type.Major == abi.MajorRow {
		vectors, length, unit = length, vectors, "row"
	}
	switch pos := in(l.s, place(f.Pos, buffer.Pos)); {
	case vectors > 1 && length <= 2:
		l.warn(CodeMatrixMiscompiled, pos, "%v %q in %q is laid out with 16 bytes to a %s, but DXC's code reads it with 32, and so loads other members",
			f.Type, f.Name, buffer.Name, unit).fix("declare an array of vectors instead")
	case f.Offset%8 != 0:
		l.warn(CodeMisalignedMember, pos, "%v %q in %q is at offset %d: DXC aligns it to 4 bytes, and a host's 64-bit number to 8",
			f.Type, f.Name, buffer.Name, f.Offset).fix("declare a scalar or vector instead, or pad it to a multiple of 8")
	}
}
