// Package oplist finds DXIL operations as users name them, and lists them.
package oplist

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/agnivade/levenshtein"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/dxop"
)

// All gives every operation.
func All() []dxop.Op { return slices.Collect(dxop.All()) }

// Find gives the operation with an opcode or a name, or else those that share a
// function. Case does not matter, and a function may lack "dx.op." or have an
// overload's suffix.
func Find(query string) ([]dxop.Op, error) {
	if opcode, err := strconv.ParseUint(query, 10, 32); err == nil {
		if op, ok := dxop.Lookup(abi.Opcode(opcode)); ok {
			return []dxop.Op{op}, nil
		}
		return nil, fmt.Errorf("opcode %d is reserved, or newer than this version of dxabi", opcode)
	}
	all := All()
	if i := slices.IndexFunc(all, func(op dxop.Op) bool { return strings.EqualFold(op.Name, query) }); i >= 0 {
		return all[i : i+1], nil
	}
	const prefix = "dx.op."
	name, _, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(strings.TrimPrefix(query, "@")), prefix), ".")
	sharing := slices.DeleteFunc(All(), func(op dxop.Op) bool { return !strings.EqualFold(op.Function, prefix+name) })
	if len(sharing) > 0 {
		return sharing, nil
	}
	name = name[:min(len(name), 100)]
	distance := func(op dxop.Op) int { return levenshtein.ComputeDistance(strings.ToLower(op.Name), name) }
	if nearest := slices.MinFunc(all, func(a, b dxop.Op) int { return cmp.Compare(distance(a), distance(b)) }); distance(nearest) <= (len(name)+1)/3 {
		return nil, fmt.Errorf("no operation is called %.80q; did you mean %s?", query, nearest.Name)
	}
	return nil, fmt.Errorf(`no operation is called %.80q; "dxabi ops" lists them`, query)
}

// An Entry is an operation with its declarations.
type Entry struct {
	Opcode    abi.Opcode `json:"opcode"`
	Name      string     `json:"name"`
	Model     abi.Model  `json:"model"`
	Stages    []string   `json:"stages"`
	Overloads []Overload `json:"overloads"`

	llvm []byte
}

// An Overload is one declaration of an operation.
type Overload struct {
	Overload   string `json:"overload"`
	Function   string `json:"function"`
	Type       string `json:"type"`
	Attributes string `json:"attributes"`
}

// Declare gives each operation with a declaration for each of its overloads.
func Declare(ops []dxop.Op) ([]Entry, error) {
	var entries []Entry
	var m dxop.Module
	for _, op := range ops {
		m.Reset()
		e := Entry{Opcode: op.Opcode, Name: op.Name, Model: op.Model, Stages: strings.Split(op.Stages.String(), ",")}
		for _, example := range examples(op) {
			t, err := example.in(&m)
			if err != nil {
				return nil, err
			}
			f, err := m.Declare(op.Opcode, t)
			if err != nil {
				return nil, err
			}
			e.Overloads = append(e.Overloads, Overload{example.String(), string(m.AppendName(nil, f)), string(m.AppendSignature(nil, f)), op.Attributes.String()})
		}
		e.llvm = m.AppendLLVM(nil)
		entries = append(entries, e)
	}
	return entries, nil
}

// An example stands for an overload, or for all vectors of it.
type example struct {
	letter rune
	vector bool
}

const exampleLength = 8

func examples(op dxop.Op) (list []example) {
	vector := false
	for _, letter := range op.Overloads {
		if letter == '<' {
			vector = true
		} else {
			list = append(list, example{letter, vector})
		}
	}
	return list
}

func (e example) String() string {
	names := [...]string{"void", "i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64", "udt", "object"}
	name := names[strings.IndexRune("vbchilefguo", e.letter)]
	if e.vector {
		return "v" + strconv.Itoa(exampleLength) + name
	}
	return name
}

func (e example) in(m *dxop.Module) (dxop.Type, error) {
	switch e.letter {
	case 'o':
		return m.Type("@", dxop.Void)
	case 'u':
		t, err := m.Struct("struct.T", dxop.F32)
		if err != nil {
			return t, err
		}
		return m.Pointer(t, 0)
	}
	t, err := m.Type(string(e.letter), dxop.Void)
	if err != nil || !e.vector {
		return t, err
	}
	return m.Vector(t, exampleLength)
}

// WriteTable writes a line for each operation.
func WriteTable(w io.Writer, ops []dxop.Op) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "opcode\tmodel\tname\tstages")
	for _, op := range ops {
		fmt.Fprintf(table, "%6d\t%s\t%s\t%s\n", op.Opcode, op.Model, op.Name, op.Stages)
	}
	return table.Flush()
}

// WriteDeclarations writes each entry as LLVM text under a comment.
func WriteDeclarations(w io.Writer, entries []Entry) error {
	var paragraphs []string
	for _, e := range entries {
		var overloads []string
		for _, o := range e.Overloads {
			overloads = append(overloads, o.Overload)
		}
		paragraphs = append(paragraphs, fmt.Sprintf("; %s, opcode %d, from shader model %s\n; stages: %s\n; overloads: %s\n%s",
			e.Name, e.Opcode, e.Model, strings.Join(e.Stages, ", "), strings.Join(overloads, ", "), e.llvm))
	}
	_, err := io.WriteString(w, strings.Join(paragraphs, "\n"))
	return err
}
