package bindtable

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/llvmtext"
)

// syntax compiles a pattern in which _ stands for any spaces.
func syntax(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, "_", `[ \t\r\n]*`))
}

const operand = `_,_i32 _(-?\d+)`

var (
	listDefinition = syntax(`^_!dx\.binding\.table_=`)
	listLine       = syntax(`^_!dx\.binding\.table_=_!\{((?:_!\d+(?:_,_!\d+)*)?)_\}_(;|$)`)
	nodeDefinition = syntax(`^_!(\d+)_=`)
	nodeLine       = syntax(`^_!\d+_=_(?:distinct)?_!\{_!"([^"]*)"` + operand + operand + operand + `_\}_(;|$)`)
	digits         = regexp.MustCompile(`\d+`)
	escape         = regexp.MustCompile(`\\\\|\\[0-9a-fA-F]{2}`)
)

// A module is LLVM text, with one definition to a line.
type module struct {
	lines []string
	lists []int          // the lines that define !dx.binding.table
	nodes map[uint64]int // the first line that defines each numbered node
	count int            // of the lines that define one
}

func splitModule(text string) module {
	m := module{lines: strings.SplitAfter(text, "\n"), nodes: map[uint64]int{}}
	for i, line := range m.lines {
		if listDefinition.MatchString(line) {
			m.lists = append(m.lists, i)
		}
		if match := nodeDefinition.FindStringSubmatch(line); match != nil {
			if id, err := strconv.ParseUint(match[1], 10, 32); err == nil {
				m.count++
				if _, defined := m.nodes[id]; !defined {
					m.nodes[id] = i
				}
			}
		}
	}
	return m
}

// WithMetadata gives the LLVM text of a module with the table added.
// DXC: WriteBindingTableToMetadata.
func (t *Table) WithMetadata(text string) string {
	m := splitModule(text)
	if len(t.keys) == 0 || len(m.lists) > 1 {
		return text
	}
	for _, i := range m.lists { // Only a list without operands is filled.
		if match := listLine.FindStringSubmatch(m.lines[i]); match == nil || match[1] != "" {
			return text
		}
		text = strings.Join(slices.Delete(m.lines, i, i+1), "")
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	var id uint64
	for used := range m.nodes {
		id = max(id, used+1)
	}
	entries := t.Entries()
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Class, b.Class)) })
	var list, nodes []string
	for _, e := range entries {
		list = append(list, fmt.Sprint("!", id))
		nodes = append(nodes, fmt.Sprintf("!%d = !{!\"%s\", i32 %d, i32 %d, i32 %d}\n",
			id, llvmtext.Escaped(e.Name), int32(e.Class), int32(e.Register), int32(e.Space)))
		id++
	}
	return text + "!dx.binding.table = !{" + strings.Join(list, ", ") + "}\n" + strings.Join(nodes, "")
}

// ParseMetadata reads the !dx.binding.table of a module in LLVM text.
func ParseMetadata(file, text string) (*Table, abi.Diagnostics) {
	m := splitModule(text)
	at := func(line int) abi.Position { return abi.Position{File: file, Line: int32(line + 1), Column: 1} }
	var r reading
	switch {
	case len(text) > abi.MaxFileSize, m.count > abi.MaxTableNodes:
		r.fail("table-too-large", abi.Position{File: file}, "too large")
	case len(m.lists) > 1:
		r.fail("table-metadata", at(m.lists[1]), "a second table")
	case len(m.lists) == 1:
		if line, problem := m.read(&r.table, at); problem != "" {
			r.fail("table-metadata", at(line), problem)
		}
	}
	return r.result()
}

func (m module) read(table *Table, at func(int) abi.Position) (line int, problem string) {
	list := listLine.FindStringSubmatch(m.lines[m.lists[0]])
	if list == nil {
		return m.lists[0], "not a list of nodes"
	}
	var ids []uint64
	for _, text := range digits.FindAllString(list[1], -1) {
		id, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			return m.lists[0], "not a node's number"
		}
		ids = append(ids, id)
	}
	for _, id := range ids {
		line, defined := m.nodes[id]
		if !defined {
			return m.lists[0], "undefined node"
		}
		e, ok := parseNode(m.lines[line])
		if !ok {
			return line, "not a name, class, register and space"
		}
		// DXC binds by the first entry, after which the resource has a register.
		if _, earlier := table.Lookup(e.Name, e.Class); !earlier {
			e.Pos = at(line)
			table.Set(e)
		}
	}
	return 0, ""
}

func parseNode(line string) (Entry, bool) {
	match := nodeLine.FindStringSubmatch(line)
	if match == nil {
		return Entry{}, false
	}
	var values []uint32
	for _, text := range match[2:5] {
		value, err := strconv.ParseInt(text, 10, 64)
		if err != nil || value < math.MinInt32 || value > math.MaxUint32 {
			return Entry{}, false
		}
		values = append(values, uint32(value))
	}
	name := escape.ReplaceAllStringFunc(match[1], func(sequence string) string {
		if c, err := hex.DecodeString(sequence[1:]); err == nil {
			return string(c)
		}
		return `\`
	})
	return Entry{Name: name, Class: abi.Class(values[0]), Register: abi.Register(values[1]), Space: abi.Space(values[2])},
		values[0] <= uint32(abi.ClassSampler)
}
