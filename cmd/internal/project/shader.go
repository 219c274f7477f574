package project

import (
	"cmp"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A macro is one key of a "defines" table, or of a combination to exclude.
type macro struct {
	name   Word
	values []Axis
	isAxis bool
}

// readMacros reads a table of macros. The value true is 1, and false leaves a macro undefined.
func (l *loader) readMacros(v *value) (macros []macro) {
	if !l.expect(v, unstable.Table, "a table, such as { FOG = [0, 1], TAPS = 4 }") {
		return nil
	}
	for _, item := range v.items {
		m := macro{name: item.key, isAxis: item.kind == unstable.Array}
		for _, choice := range item.list() {
			axis := Axis{Name: item.key.Text, Value: choice.text}
			switch {
			case !choice.isScalar():
				l.errorf(choice.pos, "a macro's value is a number, a string, true or false")
			case choice.kind == unstable.Bool && choice.text == "true":
				axis.Value = "1"
			case choice.kind == unstable.Bool:
				axis.Value, axis.Undefined = "", true
			}
			m.values = append(m.values, axis)
		}
		if m.values == nil {
			l.errorf(item.pos, "the axis %s has no value", item.key.Text)
		}
		macros = append(macros, m)
	}
	return macros
}

// exclusions are what an "exclude" key leaves out: files, and combinations of values.
type exclusions struct {
	files        map[string]bool
	combinations [][]macro
}

// maxExclusions is how many values the combinations of one "exclude" may have.
const maxExclusions = 1000

func (l *loader) readExclusions(t *table) exclusions {
	e, count := exclusions{files: map[string]bool{}}, 0
	for _, item := range t.get("exclude").list() {
		if item.kind == unstable.String {
			for _, file := range l.filesOf(Word{item.text, item.pos}) {
				e.files[file] = true
			}
			continue
		}
		combination := l.readMacros(item)
		for _, m := range combination {
			count += len(m.values)
		}
		if count > maxExclusions || len(e.combinations) == maxExclusions {
			l.errorf(item.pos, "more than %d values are excluded, which is the limit", maxExclusions)
			break
		}
		e.combinations = append(e.combinations, combination)
	}
	return e
}

// check records an error for each excluded value that is none of the given ones.
func (e exclusions) check(l *loader, values map[Axis]bool) {
	for _, m := range slices.Concat(e.combinations...) {
		if slices.ContainsFunc(m.values, func(a Axis) bool { return !values[a] }) {
			l.errorf(m.name.Pos, "no permutation has this value of %s, so it excludes nothing", m.name.Text)
		}
	}
}

func (e exclusions) exclude(values []Axis) bool {
	return slices.ContainsFunc(e.combinations, func(combination []macro) bool {
		return !slices.ContainsFunc(combination, func(m macro) bool {
			return !slices.ContainsFunc(values, func(a Axis) bool { return a.Name == m.name.Text && slices.Contains(m.values, a) })
		})
	})
}

// readShader adds the permutations of a [[shader]].
func (l *loader) readShader(t *table) {
	errorsBefore := len(l.errors)
	name, profile, entries := t.word("name"), t.word("profile"), t.words("entry")
	var files []string
	patterns := t.words("file")
	for _, pattern := range patterns {
		files = append(files, l.filesOf(pattern)...)
	}
	if len(patterns) == 0 {
		l.errorf(t.pos, `this shader has no "file"`)
	}
	macros, excluded, args := l.readMacros(t.get("defines")), l.readExclusions(t), l.readArgs(t)
	template := Shader{Pos: t.pos, Common: slices.Concat(l.args, args.paths), RootSignature: t.path("rootsig"), Ignore: t.words("ignore")}

	files = slices.DeleteFunc(files, func(file string) bool { return excluded.files[file] })
	if len(entries) == 0 {
		entries = []Word{{}}
	}
	count, values := float64(len(files)*len(entries)), map[Axis]bool{}
	for _, m := range macros {
		count *= float64(len(m.values))
		for _, a := range m.values {
			values[a] = true
		}
	}
	excluded.check(l, values)
	if len(l.errors) > errorsBefore || len(l.errors) == maxDiagnostics || !l.hasRoom(t.pos, count, 4+len(macros)+len(args.others)) {
		return
	}
	before := len(l.Shaders)
	for _, file := range files {
		for _, entry := range entries {
			template.File, template.Name, template.stem = file, cmp.Or(name.Text, stemOf(file)), ""
			if len(entries) > 1 {
				template.Name, template.stem = template.Name+"_"+entry.Text, template.Name
			}
			template.Own = slices.Concat(flagWithValue("-T", profile.Text), flagWithValue("-E", entry.Text), args.others)
			l.permute(template, macros, excluded)
		}
	}
	if len(l.Shaders) == before {
		l.errorf(t.pos, "every permutation of this shader is excluded")
	}
}

func flagWithValue(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// combinations yields each way to choose one of counts[i] things for every i. The
// last choice changes fastest, and the slice is reused.
func combinations(counts []int) func(yield func([]int) bool) {
	return func(yield func([]int) bool) {
		choices := make([]int, len(counts))
		for yield(choices) {
			i := len(choices) - 1
			for ; i >= 0 && choices[i] == counts[i]-1; i-- {
				choices[i] = 0
			}
			if i < 0 {
				return
			}
			choices[i]++
		}
	}
}

// permute adds a copy of template for each combination of the macros' values.
func (l *loader) permute(template Shader, macros []macro, excluded exclusions) {
	counts, values := make([]int, len(macros)), make([]Axis, len(macros))
	flags, axes := make([][]string, len(macros)), 0
	for i, m := range macros {
		counts[i] = len(m.values)
		for _, a := range m.values {
			flags[i] = append(flags[i], "-D"+a.Name+"="+a.Value)
		}
		if m.isAxis {
			axes++
		}
	}
	for choices := range combinations(counts) {
		for i, choice := range choices {
			values[i] = macros[i].values[choice]
		}
		if excluded.exclude(values) {
			continue
		}
		s := template
		s.Own = append(make([]string, 0, len(s.Own)+len(values)), s.Own...)
		s.Axes = slices.Grow(s.Axes, axes)
		for i, a := range values {
			if !a.Undefined {
				s.Own = append(s.Own, flags[i][choices[i]])
			}
			if macros[i].isAxis {
				s.Axes = append(s.Axes, a)
			}
		}
		l.Shaders = append(l.Shaders, &s)
	}
}
