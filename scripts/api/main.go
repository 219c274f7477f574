// Api holds the exported API of fast and ref to the record in released.txt.
// Run it from the top of the repository:
//
//	go run ./scripts/api       # fail if a recorded line is gone, or a new one is not recorded
//	go run ./scripts/api -add  # record what is new; it never removes a line
package main

import (
	"flag"
	"fmt"
	"go/types"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/dxabi/dxabi/"
	record = "scripts/api/released.txt"
)

func main() {
	log.SetFlags(0)
	add := flag.Bool("add", false, "record additions")
	flag.Parse()
	text, err := os.ReadFile(record)
	if err != nil {
		log.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	current := exported()
	if gone := without(recorded, current); len(gone) > 0 {
		log.Fatalf("released API was removed or changed:\n%s", strings.Join(gone, "\n"))
	}
	if *add {
		if err := os.WriteFile(record, []byte(strings.Join(current, "\n")+"\n"), 0o666); err != nil {
			log.Fatal(err)
		}
	} else if added := without(current, recorded); len(added) > 0 {
		log.Fatalf("this is new, and must work for ever once released; if it is meant, run with -add:\n%s", strings.Join(added, "\n"))
	}
	fmt.Println(len(current), "declarations are as recorded")
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// exported gives a sorted line for each exported declaration, field and method.
func exported() (lines []string) {
	list, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./fast/...", "./ref/...")
	if err != nil || packages.PrintErrors(list) > 0 {
		log.Fatalf("the packages do not load: %v", err)
	}
	for _, p := range list {
		if strings.Contains(p.PkgPath, "/internal") {
			continue
		}
		scope := p.Types.Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, strings.TrimPrefix(p.PkgPath, module)+": "+line)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(object types.Object) []string {
	name, typ := object.Name(), object.Type()
	switch object := object.(type) {
	case *types.Const:
		if strings.HasPrefix(name, "Max") || name == "FormatVersion" { // these may rise
			return []string{fmt.Sprintf("const %s %s", name, spell(typ))}
		}
		return []string{fmt.Sprintf("const %s %s = %.80s", name, spell(typ), object.Val().ExactString())}
	case *types.Var:
		return []string{fmt.Sprintf("var %s %s", name, spell(typ))}
	case *types.Func:
		return []string{"func " + name + spellSignature(object.Signature())}
	}
	lines := []string{fmt.Sprintf("type %s %s", name, spell(typ.Underlying()))}
	if s, ok := typ.Underlying().(*types.Struct); ok {
		lines[0] = "type " + name + " struct"
		for field := range s.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), spell(field.Type())))
			}
		}
	}
	byValue := types.NewMethodSet(typ)
	for m := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if method := m.Obj().(*types.Func); method.Exported() {
			receiver := name
			if byValue.Lookup(method.Pkg(), method.Name()) == nil {
				receiver = "*" + name
			}
			lines = append(lines, fmt.Sprintf("method (%s) %s%s", receiver, method.Name(), spellSignature(method.Signature())))
		}
	}
	return lines
}

func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

// spellSignature leaves out the names of parameters and results, which may change.
func spellSignature(s *types.Signature) string {
	list := func(tuple *types.Tuple) (spelled []string) {
		for v := range tuple.Variables() {
			spelled = append(spelled, spell(v.Type()))
		}
		return spelled
	}
	var text strings.Builder
	for p := range s.TypeParams().TypeParams() {
		fmt.Fprintf(&text, "[%s %s]", p, spell(p.Constraint()))
	}
	parameters := list(s.Params())
	if last := len(parameters) - 1; s.Variadic() {
		parameters[last] = "..." + strings.TrimPrefix(parameters[last], "[]")
	}
	fmt.Fprintf(&text, "(%s) (%s)", strings.Join(parameters, ", "), strings.Join(list(s.Results()), ", "))
	return strings.TrimSuffix(text.String(), " ()")
}
