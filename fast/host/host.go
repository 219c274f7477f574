package host

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// The codes of findings. The first seven are differences between two structs.
const (
	CodeOffset     abi.Code = "host-offset"
	CodeOrder      abi.Code = "host-order"
	CodeType       abi.Code = "host-type"
	CodeLength     abi.Code = "host-length"
	CodeStride     abi.Code = "host-stride"
	CodeBitfield   abi.Code = "host-bitfield"
	CodeMissing    abi.Code = "host-missing-member"
	CodeSign       abi.Code = "host-sign"
	CodeStale      abi.Code = "host-stale"
	CodeNotChecked abi.Code = "host-not-checked"
	CodePair       abi.Code = "host-pair"
	CodeUnreadable abi.Code = "host-unreadable"
)

// A Checker compares the structs of shaders with those of a host program. The zero
// value is ready to use.
type Checker struct {
	// Pairs gives the host's structs for a shader's struct or buffer, where the names
	// and members do not make it clear. A name may leave out its namespaces.
	Pairs map[string][]string
	// Exclude lists the structs of either side to leave alone, as patterns for
	// [path.Match].
	Exclude []string

	mutex    sync.Mutex
	subjects map[subjectKey]*subject
	// Shaders whose members are not known cannot be checked. This is how many there
	// were, and the first in the order of file names.
	blind      int
	firstBlind string
}

// A Report is the result of a check.
type Report struct {
	// Pairs has an entry for each distinct struct of the shaders, sorted by name. One
	// that was paired with several host structs by hand has an entry for each.
	Pairs []Pair
	// Findings has the first cause of a difference in each struct, once however many
	// buffers contain that struct, and warnings about what could not be checked.
	Findings abi.Diagnostics
}

// A Pair is a shader's struct and what the host has for it.
type Pair struct {
	Name   string       // of the struct, or of the cbuffer that declares the members
	Pos    abi.Position // where a shader uses it
	Target abi.Target
	Shader *abi.Struct
	Stride uint32 // set if it is the element of a structured buffer, or of a buffer that is one array
	// Nested is set for a member of a struct that has no host struct itself. Such a
	// pair is checked, but is not counted by [Report.Coverage].
	Nested bool

	Host *abi.HostType // nil if the host has none, or if it is not certain which
	// Candidates are the structs that might be the host's, the likeliest first.
	// They are only given if Host is nil.
	Candidates []*abi.HostType
	Mismatches []Mismatch
}

// A Mismatch is a finding about a [Pair], with the offsets at which the two sides
// differ. They count from the start of the pair's structs.
type Mismatch struct {
	Finding                  abi.Diagnostic
	ShaderOffset, HostOffset uint64
}

// Coverage gives how many of the shaders' structs have a host struct, and how many
// there are.
func (r *Report) Coverage() (paired, total int) {
	counted := map[*abi.Struct]bool{}
	for _, p := range r.Pairs {
		if p.Nested || counted[p.Shader] {
			continue
		}
		counted[p.Shader] = true
		total++
		if p.Host != nil {
			paired++
		}
	}
	return paired, total
}

// Check compares the structs of the shaders added so far with those in files. If a
// file cannot be read or has no debug information, the error is an [abi.Diagnostics].
func (c *Checker) Check(files ...*File) (*Report, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, pattern := range c.Exclude {
		if err := checkPattern(pattern); err != nil {
			return nil, err
		}
	}
	subjects := c.sortedSubjects()
	hosts, stale, err := c.readHosts(files, newWanted(subjects, c.Pairs))
	if err != nil {
		return nil, err
	}
	m := newMatcher(c, subjects, hosts)
	matches := m.matchAll()
	if m.comparer.exhausted() {
		return nil, abi.Diagnostics{{Code: CodeUnreadable, Message: fmt.Sprintf("comparing the structs takes more than %d steps, which is the limit", maxSteps)}}
	}
	report := newReport(matches)
	report.Findings = slices.Concat(stale, m.problems, report.Findings, c.gaps(report, files))
	return report, nil
}

// readHosts decodes the structs of files that might match, and warns of files that are out of date.
func (c *Checker) readHosts(files []*File, w *wanted) (hosts []*hostStruct, stale abi.Diagnostics, err error) {
	var problems abi.Diagnostics
	anyStruct := false
	for _, f := range files {
		found, err := f.structs(w)
		if err != nil {
			problems = append(problems, unreadable(f.name, err)...)
		}
		anyStruct, stale = anyStruct || found.any, append(stale, f.staleWarning(found)...)
		for _, t := range found.structs {
			if t.Kind == abi.HostStruct && !c.excludes(t.Name) {
				hosts = append(hosts, &hostStruct{typ: t, file: f})
			}
		}
	}
	if problems == nil && !anyStruct && len(files) > 0 {
		problems = unreadable(files[0].name, &fixableError{"the debug information describes no structs",
			"compile with -g, not -g1 or -gline-tables-only; add -fno-eliminate-unused-debug-types to keep the structs that no code uses"})
	}
	return hosts, stale, problems.Err()
}

func newReport(matches []*match) *Report {
	type identity struct {
		shader  abi.Position
		host    string
		message string
	}
	r, reported := &Report{}, map[identity]bool{}
	for _, m := range matches {
		s := m.subject
		pair := Pair{Name: s.name, Pos: s.pos, Target: s.target, Shader: s.members, Stride: s.stride, Nested: s.nested}
		for _, c := range m.candidates {
			pair.Candidates = append(pair.Candidates, c.host.located())
		}
		if m.chosen != nil {
			pair.Host = m.chosen.host.located()
			for _, f := range m.chosen.faults {
				d := f.diagnostic(s, m.chosen.host.file)
				pair.Mismatches = append(pair.Mismatches, Mismatch{d, f.shaderOffset, f.hostOffset})
				if id := (identity{f.shaderPos, d.Pos.String(), f.message}); !reported[id] {
					reported[id] = true
					r.Findings = append(r.Findings, d)
				}
			}
		}
		r.Pairs = append(r.Pairs, pair)
	}
	slices.SortStableFunc(r.Pairs, func(a, b Pair) int { return cmp.Compare(a.Name, b.Name) })
	return r
}

// gaps gives warnings about what the check could not see.
func (c *Checker) gaps(r *Report, files []*File) (list abi.Diagnostics) {
	if c.blind > 0 {
		others := ""
		if c.blind > 1 {
			others = fmt.Sprintf(", like %d more", c.blind-1)
		}
		list = append(list, abi.Diagnostic{
			Severity: abi.SeverityWarning, Code: CodeNotChecked, Pos: abi.Position{File: c.firstBlind},
			Message: "this shader was stripped of its buffers' members" + others + ", so they were not compared with the host's structs",
			Fix:     "check its source, or a build that keeps its reflection",
		})
	}
	related := func(p Pair) bool { return p.Host != nil || len(p.Candidates) > 0 }
	if len(r.Pairs) > 0 && len(files) > 0 && !slices.ContainsFunc(r.Pairs, related) {
		list = append(list, abi.Diagnostic{
			Severity: abi.SeverityWarning, Code: CodeNotChecked, Pos: abi.Position{File: files[0].name},
			Message: "no struct here resembles any of the shaders' structs, so nothing was compared",
			Fix:     "give the file that has the renderer's debug information; a compiler leaves out the structs that no code uses",
		})
	}
	return list
}
