package types

import "github.com/dxabi/dxabi/fast/abi"

// sources holds what only the source says of structs and their members, for the layouts that
// package layout gives back. Its maps are nil unless that is asked for.
type sources struct {
	structs map[string]*abi.StructSource
	fields  map[fieldKey]*abi.FieldSource
	done    map[*abi.Struct]bool
}

type fieldKey struct {
	parent, name string
	pos          abi.Position
}

// KeepSources makes the layouts from now until Reset have the Source of their structs and fields.
func (l *Layouts) KeepSources() {
	l.sources = sources{map[string]*abi.StructSource{}, map[fieldKey]*abi.FieldSource{}, map[*abi.Struct]bool{}}
}

func (l *Layouts) noteStruct(r *Record) {
	if l.sources.done == nil {
		return
	}
	if r.Name != "" && r.Pos != 0 {
		l.sources.structs[r.Name] = &abi.StructSource{Pos: l.text.Position(r.Pos), Comment: l.text.Comment(r.Pos)}
	}
	for _, f := range r.Fields {
		if !f.Base {
			l.noteField(r.Name, l.FieldName(f), f)
		}
	}
}

func (l *Layouts) noteField(parent, name string, f Field) {
	if l.sources.done == nil || f.Pos == 0 {
		return
	}
	if s := (abi.FieldSource{Comment: l.text.Comment(f.Pos), Enum: f.EnumName()}); s != (abi.FieldSource{}) {
		l.sources.fields[fieldKey{parent, name, l.text.Position(f.Pos)}] = &s
	}
}

// EnumName gives the name of the enumeration that t is or is an array of, if any.
func (t *Type) EnumName() string {
	if inner := t.Innermost(); inner.Kind == KindEnum {
		return inner.Record.Name
	}
	return ""
}

func (l *Layouts) annotateStruct(s *abi.Struct) {
	if s != nil && l.sources.done != nil && !l.sources.done[s] {
		l.sources.done[s] = true
		s.Source = l.sources.structs[s.Name]
		l.annotateFields(s.Name, s.Fields)
	}
}

func (l *Layouts) annotateFields(parent string, fields []abi.Field) {
	for i := 0; i < len(fields) && l.sources.done != nil; i++ {
		f := &fields[i]
		f.Source = l.sources.fields[fieldKey{parent, f.Name, f.Pos}]
		l.annotateStruct(f.Type.Struct)
	}
}
