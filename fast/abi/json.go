package abi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

// FormatVersion is the "version" of the JSON that this release writes. It reads
// that and every earlier one.
const FormatVersion = 1

// formatRevision counts the additions to a version whose absence means "none" in new
// JSON but "not known" in older JSON.
const formatRevision = 1

// MarshalJSON writes s in the form that docs/json.md describes. It fails if s
// is not [Shader.Printable].
func (s Shader) MarshalJSON() ([]byte, error) {
	if err := s.Printable(); err != nil {
		return nil, err
	}
	w := jsonWriters.Get().(*jsonWriter)
	w.text = append(w.text[:0], '{')
	w.key("version").number(FormatVersion)
	if s.Missing&missingBeforeRevision1 == missingBeforeRevision1 { // Older JSON is written back as it was read.
		s.Missing &^= missingBeforeRevision1
	} else {
		w.key("revision").number(formatRevision)
	}
	w.shader(&s)
	w.mark('}')
	if err := cmp.Or(w.err, checkSize(w.text)); err != nil { // so that whatever is written reads back
		return nil, err
	}
	data := append(make([]byte, 0, len(w.text)+1), w.text...) // with room for a newline
	w.hasher.Reset()
	jsonWriters.Put(w)
	return data, nil
}

// UnmarshalJSON reads what [Shader.MarshalJSON] wrote, in this release or an
// earlier one. JSON without a format version or with a later one is
// [ErrFormatVersion], and JSON past a limit is [ErrLimit].
func (s *Shader) UnmarshalJSON(data []byte) error {
	if err := checkSize(data); err != nil {
		return err
	}
	var head struct {
		Version  int `json:"version"`
		Revision int `json:"revision"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	switch {
	case head.Version < 1:
		return errorOf(ErrFormatVersion, `no format "version": this is not the output of dxabi reflect --json`)
	case head.Version > FormatVersion:
		return errorOf(ErrFormatVersion, "format version %d is newer than version %d, the latest that this dxabi reads", head.Version, FormatVersion)
	}
	type plain Shader
	*s = Shader{}
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		return err
	}
	if head.Revision < 1 {
		s.Missing |= missingBeforeRevision1
	}
	for _, f := range s.Functions {
		for _, i := range f.Callees {
			if uint64(i) >= uint64(len(s.Functions)) {
				return fmt.Errorf("function %.64q calls function %d, but there are %d", f.Name, i, len(s.Functions))
			}
		}
		for _, i := range f.ResourceIndexes {
			if uint64(i) >= uint64(len(s.Resources)) {
				return fmt.Errorf("function %.200q uses resource %d, but there are %d", f.Name, i, len(s.Resources))
			}
		}
	}
	return s.Printable()
}

// checkSize refuses JSON that is too long or has too many items in its lists. An
// item of two bytes takes a hundred times that once decoded, so they are counted first.
func checkSize(data []byte) error {
	switch {
	case len(data) <= MaxSavedItems:
		return nil
	case len(data) > MaxSavedSize:
		return errorOf(ErrLimit, "the JSON of one shader is larger than %d MB, which is the limit", MaxSavedSize>>20)
	}
	var open []byte // the brackets and braces around the place
	items, quoted := 0, false
	for i := 0; i < len(data) && items <= MaxSavedItems; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[':
			open, items = append(open, c), items+1
		case c == '{':
			open = append(open, c)
		case len(open) == 0:
		case c == ']', c == '}':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			items++
		}
	}
	if items > MaxSavedItems {
		return errorOf(ErrLimit, "the JSON of one shader has more than %d items in its lists, which is the limit", MaxSavedItems)
	}
	return nil
}

// MarshalJSON adds "layoutHash" to the fields of r.
func (r Resource) MarshalJSON() ([]byte, error) {
	type plain Resource
	return json.Marshal(struct {
		*plain
		Hash LayoutHash `json:"layoutHash,omitzero"`
	}{(*plain)(&r), r.LayoutHash()})
}

// MarshalJSON adds "layoutHash" to the fields of d.
func (d DataType) MarshalJSON() ([]byte, error) {
	type plain DataType
	return json.Marshal(struct {
		*plain
		Hash LayoutHash `json:"layoutHash"`
	}{(*plain)(&d), d.LayoutHash()})
}

// MarshalJSON writes [NoRegister] as -1.
func (r Register) MarshalJSON() ([]byte, error) { return marshalOrMinusOne(r), nil }

// UnmarshalJSON reads -1 as [NoRegister].
func (r *Register) UnmarshalJSON(data []byte) error { return unmarshalOrMinusOne(data, r) }

// MarshalJSON writes [NoSpace] as -1.
func (s Space) MarshalJSON() ([]byte, error) { return marshalOrMinusOne(s), nil }

// UnmarshalJSON reads -1 as [NoSpace].
func (s *Space) UnmarshalJSON(data []byte) error { return unmarshalOrMinusOne(data, s) }

// MarshalJSON writes [Unbounded] as -1.
func (c Count) MarshalJSON() ([]byte, error) { return marshalOrMinusOne(c), nil }

// UnmarshalJSON reads -1 as [Unbounded].
func (c *Count) UnmarshalJSON(data []byte) error { return unmarshalOrMinusOne(data, c) }

func marshalOrMinusOne[N ~uint32](n N) []byte {
	if n == math.MaxUint32 {
		return []byte("-1")
	}
	return strconv.AppendUint(nil, uint64(n), 10)
}

func unmarshalOrMinusOne[N ~uint32](data []byte, n *N) error {
	v, err := strconv.ParseInt(string(data), 10, 64)
	if err != nil || v < -1 || v > math.MaxUint32 {
		return fmt.Errorf("%.40s is neither -1 nor an unsigned 32-bit number", data)
	}
	*n = N(v)
	return nil
}

// MarshalJSON writes a number, or "+Inf", "-Inf" or "NaN".
func (l LOD) MarshalJSON() ([]byte, error) {
	if f := float64(l); math.IsInf(f, 0) || math.IsNaN(f) {
		return json.Marshal(strconv.FormatFloat(f, 'g', -1, 32))
	}
	return json.Marshal(float32(l))
}

// UnmarshalJSON reads what [LOD.MarshalJSON] wrote.
func (l *LOD) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		text = string(data)
	}
	f, err := strconv.ParseFloat(text, 32)
	*l = LOD(f)
	return err
}
