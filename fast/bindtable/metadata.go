package bindtable

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/llvmtext"
)

const metadataName = "!dx.binding.table"

// A node is a line of LLVM text that defines numbered metadata.
type node struct {
	id    uint32
	line  int32
	start int // of its line
	read  bool
}

// AppendMetadata appends the table to the LLVM text of a module, which may be
// empty, as DXC writes it: !dx.binding.table and then a node for each entry,
// ordered by name and class and numbered after the module's own. It appends
// nothing for an empty table or if the module has a table already. A table without
// entries in the module is cut out of it, in place, and replaced.
func (t *Table) AppendMetadata(module []byte) []byte {
	if t.Len() == 0 {
		return module
	}
	var first uint64
	lists, empty, at := 0, false, 0
	var listStart, listEnd int
	for line := range bytes.Lines(module) {
		c := cursor(line)
		if id, ok := c.nodeDefinition(); ok {
			first = max(first, uint64(id)+1)
		} else if c := cursor(line); c.take(metadataName, "=") {
			lists++
			empty, listStart, listEnd = c.take("!{", "}") && c.atEnd(), at, at+len(line)
		}
		at += len(line)
	}
	switch {
	case lists == 1 && empty:
		module = slices.Delete(module, listStart, listEnd)
	case lists > 0:
		return module
	}
	if len(module) > 0 && module[len(module)-1] != '\n' {
		module = append(module, '\n')
	}
	return t.appendNodes(module, first)
}

func (t *Table) appendNodes(dst []byte, first uint64) []byte {
	dst = append(dst, metadataName+" = !{"...)
	t.order = t.order[:0]
	for i := range t.rows {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		dst = strconv.AppendUint(append(dst, '!'), first+uint64(i), 10)
		t.order = append(t.order, i)
	}
	dst = append(dst, "}\n"...)
	slices.SortFunc(t.order, func(i, j int) int {
		a, b := &t.rows[i], &t.rows[j]
		return cmp.Or(bytes.Compare(t.names.Bytes(a.name), t.names.Bytes(b.name)), cmp.Compare(a.class, b.class))
	})
	for n, i := range t.order {
		r := &t.rows[i]
		dst = strconv.AppendUint(append(dst, '!'), first+uint64(n), 10)
		dst = append(llvmtext.AppendEscaped(append(dst, ` = !{!"`...), t.names.Bytes(r.name)), '"')
		for _, v := range [...]int32{int32(r.class), int32(r.register), int32(r.space)} {
			dst = strconv.AppendInt(append(dst, ", i32 "...), int64(v), 10)
		}
		dst = append(dst, "}\n"...)
	}
	return dst
}

// ParseMetadata replaces the table's entries with the !dx.binding.table of a
// module in LLVM text, which has one definition to a line. A module without one
// gives an empty table, and so does an error. Of entries with one name and class,
// the first holds, as it does when DXC applies them. The error is an
// [abi.Diagnostics].
func (t *Table) ParseMetadata(file string, module []byte) error {
	f := t.newFiller(file, module)
	if len(module) > abi.MaxFileSize {
		return abi.Diagnostics{tooLarge(file, "a module", abi.MaxFileSize)}
	}
	if list, at := t.indexNodes(&f); at.line != 0 && !f.failed() {
		t.readList(&f, list, at)
	}
	if f.failed() {
		t.Reset()
	}
	return f.diagnostics().Err()
}

// indexNodes sorts the module's nodes by number, and gives what follows
// "!dx.binding.table =" and its place, which is zero if there is none.
func (t *Table) indexNodes(f *filler) (list cursor, listAt place) {
	t.nodes = t.nodes[:0]
	at := place{line: 1, column: 1}
	for line := range bytes.Lines(f.text) {
		c := cursor(line)
		if id, ok := c.nodeDefinition(); ok {
			t.nodes = append(t.nodes, node{id: id, line: at.line, start: at.offset})
		} else if c := cursor(line); c.take(metadataName, "=") {
			if listAt.line != 0 {
				f.fail(CodeMetadata, at, "the module has a second "+metadataName)
				break
			}
			list, listAt = c, at
		}
		if len(t.nodes) > abi.MaxTableNodes {
			f.fail(CodeTooLarge, at, fmt.Sprintf("a module may have at most %d metadata nodes", abi.MaxTableNodes))
			break
		}
		at.offset += len(line)
		at.line++
	}
	slices.SortFunc(t.nodes, func(a, b node) int { return cmp.Or(cmp.Compare(a.id, b.id), a.start-b.start) })
	return list, listAt
}

func (t *Table) readList(f *filler, list cursor, at place) {
	if !list.isNodeList() {
		f.fail(CodeMetadata, at, "expected a list of nodes, as in !{!0, !1}")
		return
	}
	list.take("!{")
	for id, ok := list.reference(); ok && !f.failed(); id, ok = list.reference() {
		list.take(",")
		i, found := slices.BinarySearchFunc(t.nodes, id, func(n node, id uint32) int { return cmp.Compare(n.id, id) })
		if !found {
			f.fail(CodeMetadata, at, fmt.Sprintf("the node !%d is not defined", id))
		} else if n := &t.nodes[i]; !n.read {
			n.read = true
			t.readNode(f, place{n.start, n.line, 1})
		}
	}
}

func (t *Table) readNode(f *filler, at place) {
	line, _, _ := bytes.Cut(f.text[at.offset:], []byte("\n"))
	c := cursor(line)
	c.nodeDefinition()
	c.take("distinct")
	ok := c.take("!{", `!"`)
	name, rest, _ := bytes.Cut(c, []byte(`"`))
	c = rest
	var values [3]uint32
	for i := 0; i < len(values) && ok; i++ {
		values[i], ok = c.operand()
	}
	if !ok || !c.take("}") || !c.atEnd() || values[0] > uint32(abi.ClassSampler) {
		f.fail(CodeMetadata, at, `expected a name, a class from 0 to 3, a register and a space, as in !{!"albedo", i32 0, i32 3, i32 1}`)
		return
	}
	t.text = appendUnescaped(t.text[:0], name)
	if r, existed := t.slot(t.names.Intern(t.text), abi.Class(values[0])); !existed {
		r.register, r.space, r.line, r.column = abi.Register(values[1]), abi.Space(values[2]), at.line, at.column
	}
}
