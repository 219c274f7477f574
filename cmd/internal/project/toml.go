package project

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A value is a TOML value with its place. The library's decoder keeps neither the
// places of values nor the order of keys, and errors and axes need both.
type value struct {
	kind  unstable.Kind // Table and Array stand for every way to write those
	key   Word          // in its table; an item of an array has the array's
	pos   abi.Position
	text  string   // of a scalar
	items []*value // of an array or table, in the order written
	byKey map[string]*value
}

// child gives the value of a key in the table v, and makes it if there is none.
func (v *value) child(key Word, kind unstable.Kind) *value {
	child := v.byKey[key.Text]
	if child == nil {
		if v.byKey == nil {
			v.byKey = map[string]*value{}
		}
		child = &value{kind: kind, key: key, pos: key.Pos}
		v.byKey[key.Text], v.items = child, append(v.items, child)
	}
	return child
}

// The limits on keys. The decoder takes quadratic time in those of one table.
const (
	maxKeys     = 2000
	maxKeyParts = 16
	maxKeyPairs = 1 << 24 // of keys that share a table
)

// A document turns the parser's nodes into values.
type document struct {
	file   string
	starts []int        // the offset of each line
	excess abi.Position // of the first key that is past a limit
	pairs  int          // counted against maxKeyPairs
}

// parseTOML gives the document's top table, or nil after an error.
func (l *loader) parseTOML(text []byte) *value {
	d := document{file: l.File, starts: []int{0}}
	for line := range bytes.Lines(text) {
		d.starts = append(d.starts, d.starts[len(d.starts)-1]+len(line))
	}
	root := &value{kind: unstable.Table, pos: abi.Position{File: l.File, Line: 1}}
	current := root
	var parser unstable.Parser
	parser.Reset(text)
	for d.excess.Line == 0 && parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.KeyValue:
			d.set(current, node)
		case unstable.Table:
			current, _ = d.descend(root, node, unstable.Table)
		case unstable.ArrayTable:
			array, key := d.descend(root, node, unstable.Array)
			current = &value{kind: unstable.Table, key: key, pos: key.Pos}
			array.items = append(array.items, current)
		}
	}
	if d.pairs > maxKeyPairs {
		l.errorf(d.excess, "more than %d pairs of keys share a table, which is the limit", maxKeyPairs)
		return nil
	}
	if d.excess.Line > 0 {
		l.errorf(d.excess, "a table has more than %d keys, or a key more than %d parts, which is the limit", maxKeys, maxKeyParts)
		return nil
	}
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil { // It finds what the parser does, and repeated keys too.
		pos := abi.Position{File: l.File}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := located.Position()
			pos.Line, pos.Column = int32(line), int32(column)
		}
		mistake := l.errorf(pos, "%s", strings.TrimPrefix(err.Error(), "toml: "))
		if strings.Contains(mistake.Message, "escape") {
			mistake.Fix = "write a path with slashes, or between single quotes"
		}
		return nil
	}
	return root
}

func (d *document) position(node *unstable.Node) abi.Position {
	line, _ := slices.BinarySearch(d.starts, int(node.Raw.Offset)+1)
	return abi.Position{File: d.file, Line: int32(line), Column: int32(int(node.Raw.Offset) - d.starts[line-1] + 1)}
}

// descend follows a dotted key from table. A new value at its end has the given kind.
func (d *document) descend(table *value, node *unstable.Node, kind unstable.Kind) (v *value, key Word) {
	for count, parts := 1, node.Key(); parts.Next(); count++ {
		key = Word{string(parts.Node().Data), d.position(parts.Node())}
		if table.kind == unstable.Array && len(table.items) > 0 { // A header goes on with the last table of an array.
			table = table.items[len(table.items)-1]
		}
		d.pairs += len(table.byKey)
		if count > maxKeyParts || len(table.byKey) > maxKeys || d.pairs > maxKeyPairs {
			d.excess = cmp.Or(d.excess, key.Pos)
			return new(value), key
		}
		if parts.IsLast() {
			return table.child(key, kind), key
		}
		table = table.child(key, unstable.Table)
	}
	return table, key
}

func (d *document) set(table *value, keyValue *unstable.Node) {
	v, _ := d.descend(table, keyValue, unstable.Invalid)
	d.fill(v, keyValue.Value())
}

func (d *document) fill(v *value, node *unstable.Node) {
	v.kind = node.Kind
	if node.Raw.Length > 0 {
		v.pos = d.position(node)
	}
	switch node.Kind {
	case unstable.InlineTable:
		v.kind = unstable.Table
		for children := node.Children(); children.Next(); {
			d.set(v, children.Node())
		}
	case unstable.Array:
		for children := node.Children(); children.Next(); {
			item := &value{key: v.key, pos: v.pos}
			d.fill(item, children.Node())
			v.items = append(v.items, item)
		}
	case unstable.Integer, unstable.Float:
		v.text = strings.ReplaceAll(string(node.Data), "_", "")
	default:
		v.text = string(node.Data)
	}
}

// list gives the items of an array, or any other value as the only item.
func (v *value) list() []*value {
	switch {
	case v == nil:
		return nil
	case v.kind == unstable.Array:
		return v.items
	}
	return []*value{v}
}

func (v *value) isScalar() bool {
	return v.kind == unstable.String || v.kind == unstable.Integer || v.kind == unstable.Float || v.kind == unstable.Bool
}

// A table gives typed access to the keys of a TOML table, and remembers which were asked for.
type table struct {
	*value
	l     *loader
	known []string
}

// get gives the value of a key, or nil.
func (t *table) get(key string) *value {
	t.known = append(t.known, key)
	return t.byKey[key]
}

// expect reports whether v is of a kind, and records an error if it is of another.
func (l *loader) expect(v *value, kind unstable.Kind, what string) bool {
	if v != nil && v.kind != kind {
		l.errorf(v.pos, "%q takes %s", v.key.Text, what)
	}
	return v != nil && v.kind == kind
}

func (t *table) word(key string) Word {
	if v := t.get(key); t.l.expect(v, unstable.String, "a string in quotes") {
		return Word{v.text, v.pos}
	}
	return Word{}
}

// required is like [table.word], for a key that must be present.
func (t *table) required(key string) Word {
	word := t.word(key)
	if v := t.byKey[key]; v == nil || v.kind == unstable.String && v.text == "" {
		t.l.errorf(t.pos, "this %s has no %q", t.key.Text, key)
	}
	return word
}

// version reads a version that may have been written as a number: 6.6 or "6.6".
func (t *table) version(key string) Word {
	if v := t.byKey[key]; v != nil && v.kind == unstable.Float {
		v.kind = unstable.String
	}
	return t.word(key)
}

// words reads a list of strings, or one. It gives nil only if the key is absent.
func (t *table) words(key string) (words []Word) {
	v := t.get(key)
	if v != nil {
		words = []Word{}
	}
	for _, item := range v.list() {
		if t.l.expect(item, unstable.String, "a list of strings in quotes") {
			words = append(words, Word{item.text, item.pos})
		}
	}
	return words
}

// strings reads a list of arguments, of which some may be written as numbers.
func (t *table) strings(key string) (texts []string) {
	v := t.get(key)
	if !t.l.expect(v, unstable.Array, `a list of strings, such as ["-I", "shaders"]`) {
		return nil
	}
	for _, item := range v.items {
		if item.kind == unstable.Integer || t.l.expect(item, unstable.String, "a list of strings in quotes") {
			texts = append(texts, item.text)
		}
	}
	return texts
}

func (t *table) number(key string) (n uint32, present bool) {
	v := t.get(key)
	if !t.l.expect(v, unstable.Integer, "a whole number") {
		return 0, false
	}
	wide, err := strconv.ParseInt(v.text, 0, 64)
	if err != nil || wide < 0 || wide > math.MaxUint32 {
		t.l.errorf(v.pos, "%q is out of range", key)
	}
	return uint32(wide), true
}

func (t *table) boolean(key string) bool {
	v := t.get(key)
	return t.l.expect(v, unstable.Bool, "true or false") && v.text == "true"
}

// path reads the name of a file, and resolves it against the project's folder.
func (t *table) path(key string) string {
	word := t.word(key)
	if word.Text == "" {
		return ""
	}
	return t.l.Path(word.Text)
}

// each calls read for the table, or each of the tables, under a key.
func (t *table) each(key string, read func(*table)) {
	for _, v := range t.get(key).list() {
		if t.l.expect(v, unstable.Table, "a table") {
			inner := &table{value: v, l: t.l}
			errorsBefore := len(t.l.errors)
			read(inner)
			inner.refuseUnknown(errorsBefore)
		}
	}
}

// settings reads a table whose keys are the user's choice.
func (t *table) settings(key string) (settings []Setting) {
	if v := t.get(key); t.l.expect(v, unstable.Table, "a table, such as { NAME = \"value\" }") {
		for _, item := range v.items {
			settings = append(settings, t.l.setting(item))
		}
	}
	return settings
}

// setting gives a value or a list of them as text. A table becomes a list of KEY=VALUE.
func (l *loader) setting(v *value) Setting {
	s := Setting{Key: v.key}
	items := v.list()
	if v.kind == unstable.Table {
		items = v.items
	}
	for _, item := range items {
		switch {
		case !item.isScalar():
			l.errorf(item.pos, "%q takes a string, a number, true or false, or a list of those", item.key.Text)
		case v.kind == unstable.Table:
			s.Values = append(s.Values, item.key.Text+"="+item.text)
		default:
			s.Values = append(s.Values, item.text)
		}
	}
	return s
}

// refuseUnknown records an error for each key that was not asked for. Those errors
// go at the given index, since a misspelt key explains the errors of its table.
func (t *table) refuseUnknown(at int) {
	later := slices.Clone(t.l.errors[at:])
	t.l.errors = t.l.errors[:at]
	for _, item := range t.items {
		if !slices.Contains(t.known, item.key.Text) {
			t.l.errorf(item.key.Pos, "unknown key %q", item.key.Text).Fix = cmp.Or(Suggest(item.key.Text, t.known), "the keys here are "+strings.Join(t.known, ", "))
		}
	}
	t.l.errors = append(t.l.errors, later[:min(len(later), maxDiagnostics-len(t.l.errors))]...)
}
