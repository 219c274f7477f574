package hostcheck

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
	"github.com/dxabi/dxabi/cmd/internal/findings"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/host"
)

// Coverage says how many of the shaders' structs were checked, and lists the others:
// first those that the host seems not to have, and then the uncertain ones with their
// candidates. Its text is safe to print.
func Coverage(report *host.Report) string {
	var text strings.Builder
	paired, total := report.Coverage()
	verb := "have"
	if total == 1 {
		verb = "has"
	}
	fmt.Fprintf(&text, "%d of %s %s a host struct\n", paired, display.Plural(total, "shader struct"), verb)
	var uncertain strings.Builder
	for _, p := range report.Pairs {
		var names []string
		for _, c := range p.Candidates {
			names = append(names, fmt.Sprintf("%v (%v)", c, c.Pos))
		}
		switch subject := display.Safe(fmt.Sprintf("%s (%v)", p.Name, p.Pos)); {
		case names != nil:
			fmt.Fprintf(&uncertain, "  uncertain: %s may be %s\n", subject, display.Safe(strings.Join(names, " or ")))
		case p.Host == nil:
			fmt.Fprintf(&text, "  not found: %s\n", subject)
		}
	}
	if uncertain.Len() > 0 {
		text.WriteString(uncertain.String() + "  To settle an uncertain pair, name it under host-pairs or host-exclude in dxabi.toml.\n")
	}
	return text.String()
}

// CoverageJSON gives the coverage as check --json writes it.
func CoverageJSON(report *host.Report) *findings.HostCoverage {
	named := func(t *abi.HostType) findings.HostStruct { return findings.HostStruct{Name: t.String(), Pos: t.Pos} }
	coverage := &findings.HostCoverage{Structs: []findings.HostPair{}}
	coverage.Paired, coverage.Total = report.Coverage()
	for _, p := range report.Pairs {
		pair := findings.HostPair{Name: p.Name, Pos: p.Pos, Nested: p.Nested}
		if p.Host != nil {
			pair.Host = named(p.Host)
		}
		for _, c := range p.Candidates {
			pair.Candidates = append(pair.Candidates, named(c))
		}
		coverage.Structs = append(coverage.Structs, pair)
	}
	return coverage
}
