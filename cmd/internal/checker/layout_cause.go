package checker

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// A cause is why two shaders see one member differently.
type cause struct {
	text, fix string
	notes     []abi.Note
	macros    []string // those of the shaders' arguments that are involved
}

// A causeFinder works out causes from the shaders' arguments and from the directives in
// their text. It does not preprocess, so it names a cause only where the two visibly differ.
type causeFinder struct {
	files      *input.Files
	directives map[string][]directive
}

// A directive is a #define, or a #pragma pack_matrix under the name pragmaName.
type directive struct {
	name, body string
	pos        abi.Position
	conditions []string // the names in the conditions around it
}

const pragmaName = "#pragma pack_matrix"

var (
	directiveLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*#\s*(\w+)\s*(\w*)(.*)`) })
	identifier    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Za-z_]\w*`) })
)

func newCauseFinder(files *input.Files) *causeFinder {
	return &causeFinder{files, map[string][]directive{}}
}

func namesIn(line string) []string {
	code, _, _ := strings.Cut(line, "//")
	return identifier().FindAllString(code, -1)
}

// scan calls visit for each line of a file, with the names in the conditions around it.
func (c *causeFinder) scan(file string, visit func(pos abi.Position, line string, match, conditions []string)) {
	var conditions []string
	var starts []int // where each open condition's names start
	for i, line := range c.files.Lines(file) {
		var match []string
		if strings.Contains(line, "#") {
			match = directiveLine().FindStringSubmatch(line)
		}
		switch {
		case match == nil:
		case strings.HasPrefix(match[1], "if"):
			starts, conditions = append(starts, len(conditions)), append(conditions, namesIn(match[2]+match[3])...)
		case match[1] == "elif":
			conditions = append(conditions, namesIn(match[2]+match[3])...)
		case match[1] == "endif" && len(starts) > 0:
			conditions, starts = slices.Clip(conditions[:starts[len(starts)-1]]), starts[:len(starts)-1]
		}
		visit(abi.Position{File: file, Line: int32(i + 1), Column: 1}, line, match, conditions)
	}
}

// directivesOf gives the directives of one name in a shader's files.
func (c *causeFinder) directivesOf(w *witness, name string) (found []directive) {
	for _, file := range w.files {
		all, known := c.directives[file]
		if !known {
			c.scan(file, func(pos abi.Position, _ string, match, conditions []string) {
				switch {
				case match == nil:
				case match[1] == "define":
					all = append(all, directive{match[2], strings.TrimSpace(match[3]), pos, slices.Clone(conditions)})
				case match[1] == "pragma" && match[2] == "pack_matrix":
					all = append(all, directive{pragmaName, strings.Join(strings.Fields(match[3]), ""), pos, slices.Clone(conditions)})
				}
			})
			c.directives[file] = all
		}
		for _, d := range all {
			if d.name == name {
				found = append(found, d)
			}
		}
	}
	return found
}

func (w *witness) hasFlag(name string) bool {
	return slices.Contains(w.args, "-"+name) || slices.Contains(w.args, "/"+name)
}

// macros gives the -D arguments of a shader by name.
func (w *witness) macros() map[string]string {
	macros := map[string]string{}
	for _, macro := range hlsl.Macros(&abi.Shader{Args: w.args}) {
		name, _, _ := strings.Cut(macro, "=")
		macros[name] = "-D" + macro
	}
	return macros
}

// find gives the cause of the difference in the named member.
func (c *causeFinder) find(odd, usual *variant, name string) cause {
	a, b := odd.witness, usual.witness
	here, there := odd.find(name), usual.find(name)
	onlyWith := func(flag string) cause {
		with, without := a, b
		if !a.hasFlag(flag) {
			with, without = b, a
		}
		return cause{text: fmt.Sprintf("; the cause is the flag -%s, which only %s has", flag, with.nameBeside(without)), fix: "compile all shaders with the flag, or none"}
	}
	var suspects []string
	for _, pos := range []abi.Position{here.pos, there.pos} {
		c.scan(pos.File, func(at abi.Position, line string, _, conditions []string) {
			if at.Line == pos.Line {
				suspects = slices.Concat(suspects, conditions, namesIn(line))
			}
		})
	}
	if found, ok := c.findMacro(a, b, suspects); ok {
		return found
	}
	switch {
	case here.major != there.major && here.major != abi.MajorNone && there.major != abi.MajorNone:
		if found, ok := c.findPragma(a, b, here, there); ok {
			return found
		}
		if a.hasFlag("Zpr") != b.hasFlag("Zpr") {
			return onlyWith("Zpr")
		}
	case here.shape != there.shape && here.name == there.name && a.hasFlag("enable-16bit-types") != b.hasFlag("enable-16bit-types"):
		return onlyWith("enable-16bit-types")
	}
	// Through a typedef or a constant, any macro may be the cause.
	macrosA, macrosB := a.macros(), b.macros()
	var differing []string
	for _, macro := range slices.Concat(slices.Sorted(maps.Keys(macrosA)), slices.Sorted(maps.Keys(macrosB))) {
		if macrosA[macro] != macrosB[macro] && !slices.Contains(differing, macro) {
			differing = append(differing, macro)
		}
	}
	if differing == nil {
		return cause{text: "; a macro, a constant or a typedef that it depends on differs", fix: "define that in the header, once"}
	}
	return cause{text: "; their arguments differ in " + strings.Join(differing, ", "), fix: axisFix}
}

const axisFix = "give the macro one value in all shaders, or make it an axis if the host has a struct for each value"

// findMacro looks for a macro that differs between two shaders, among the suspects and
// the names that their definitions depend on.
func (c *causeFinder) findMacro(a, b *witness, suspects []string) (cause, bool) {
	const maxSuspects = 1000
	macrosA, macrosB := a.macros(), b.macros()
	for i := 0; i < min(len(suspects), maxSuspects); i++ {
		name := suspects[i]
		inA, inB := c.directivesOf(a, name), c.directivesOf(b, name)
		onlyA, onlyB := notIn(inA, inB), notIn(inB, inA)
		switch {
		case macrosA[name] != macrosB[name]:
			text := fmt.Sprintf("; the cause is the macro %s (%s against %s)", name, cmp.Or(macrosA[name], "no -D"), cmp.Or(macrosB[name], "no -D"))
			return cause{text: text, fix: axisFix, macros: []string{name}}, true
		case onlyA != nil || onlyB != nil:
			found := cause{text: "; the cause is the macro " + name, fix: "define the macro in the header, so that all shaders agree"}
			for _, d := range slices.Concat(onlyA[:min(len(onlyA), 1)], onlyB[:min(len(onlyB), 1)]) {
				found.notes = append(found.notes, abi.Note{Pos: d.pos, Message: "only one of the two has this definition"})
			}
			return found, true
		case strings.HasPrefix(name, "__SHADER_TARGET_") || name == "__HLSL_VERSION":
			return cause{text: "; the cause is the macro " + name + ", which the compiler sets", fix: "declare the same members for every profile"}, true
		}
		for _, d := range inA {
			for _, next := range slices.Concat(d.conditions, namesIn(d.body)) {
				if !slices.Contains(suspects, next) && len(suspects) < maxSuspects {
					suspects = append(suspects, next)
				}
			}
		}
	}
	return cause{}, false
}

// notIn gives the directives of a that b has no equal of.
func notIn(a, b []directive) (only []directive) {
	for _, d := range a {
		if !slices.ContainsFunc(b, func(other directive) bool { return other.body == d.body }) {
			only = append(only, d)
		}
	}
	return only
}

// findPragma looks for the #pragma pack_matrix that gives one shader's matrix its order.
func (c *causeFinder) findPragma(a, b *witness, here, there member) (cause, bool) {
	spelling := map[abi.Major]string{abi.MajorRow: "row_major", abi.MajorColumn: "column_major"}
	for _, side := range []struct {
		with, without *witness
		major         abi.Major
	}{{b, a, there.major}, {a, b, here.major}} {
		body := "(" + spelling[side.major] + ")"
		setsOrder := func(d directive) bool { return strings.HasPrefix(d.body, body) }
		pragmas := c.directivesOf(side.with, pragmaName)
		i := slices.IndexFunc(pragmas, setsOrder)
		if i < 0 {
			continue
		}
		if found, ok := c.findMacro(a, b, slices.Clone(pragmas[i].conditions)); ok {
			return found, true
		}
		lack := "lacks"
		if slices.ContainsFunc(c.directivesOf(side.without, pragmaName), setsOrder) {
			lack = "does not have before the declaration"
		}
		return cause{
			text:  fmt.Sprintf("; the cause is %s%s, which %s %s", pragmaName, body, side.without.files[0], lack),
			notes: []abi.Note{{Pos: pragmas[i].pos, Message: "the pragma is here"}},
			fix:   fmt.Sprintf("write %s on the member, or put the pragma in the header", spelling[there.major]),
		}, true
	}
	return cause{}, false
}
