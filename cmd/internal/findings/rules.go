package findings

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/docs"
	"github.com/dxabi/dxabi/fast/abi"
)

// A rule is what the manual says of one code.
type rule struct {
	section string // the heading of its table
	example string // Markdown
}

// rules are the rows of the tables in docs/findings.md.
var rules = sync.OnceValue(func() map[abi.Code]rule {
	row := regexp.MustCompile("^\\| `([a-z][a-z0-9-]+)` \\|[^|]*\\|((?:[^|\\\\]|\\\\.)*)")
	all, section := map[abi.Code]rule{}, ""
	for line := range strings.Lines(docs.Findings) {
		if strings.HasPrefix(line, "#") {
			section = strings.TrimSpace(strings.TrimLeft(line, "#"))
		} else if match := row.FindStringSubmatch(line); match != nil {
			all[abi.Code(match[1])] = rule{section, strings.TrimSpace(strings.ReplaceAll(match[2], `\|`, "|"))}
		}
	}
	return all
})

// CheckCode gives an error unless some finding has the code.
func CheckCode(code string) error {
	if _, known := rules()[abi.Code(code)]; known {
		return nil
	}
	var known []string
	for _, code := range slices.Sorted(maps.Keys(rules())) {
		known = append(known, string(code))
	}
	return fmt.Errorf("no finding has the code %q; %s", code, cmp.Or(project.Suggest(code, known), "docs/findings.md lists the codes"))
}
