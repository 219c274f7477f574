package findings

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/dxabi/dxabi/fast/abi"
)

const home = "https://github.com/dxabi/dxabi"

// The part of SARIF 2.1.0 that findings need.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version,omitzero"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules,omitempty"`
	}
	sarifRule struct {
		ID      abi.Code  `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		HelpURI string    `json:"helpUri"`
	}
	sarifResult struct {
		RuleID       abi.Code        `json:"ruleId"`
		RuleIndex    int             `json:"ruleIndex"`
		Level        abi.Severity    `json:"level"`
		Message      sarifText       `json:"message"`
		Locations    []sarifLocation `json:"locations,omitempty"`
		Related      []sarifLocation `json:"relatedLocations,omitempty"`
		Fingerprints struct {
			LineHash string `json:"primaryLocationLineHash"` // the one that GitHub reads
		} `json:"partialFingerprints"`
	}
	sarifText struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown,omitzero"`
	}
	sarifLocation struct {
		ID       int `json:"id,omitzero"`
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifRegion struct {
		StartLine   int32 `json:"startLine,omitzero"`
		StartColumn int32 `json:"startColumn,omitzero"`
	}
)

// A SARIF says how to write findings for a code-scanning service.
type SARIF struct {
	Version string // of dxabi
	// Relative gives the name of a file relative to the root of the repository.
	Relative func(file string) string
	// Subject is the file for the findings that have none, since GitHub refuses those.
	Subject string
}

// WriteSARIF writes the findings as one run.
func (l *Log) WriteSARIF(w io.Writer, s SARIF) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	*driver = sarifDriver{Name: "dxabi", Version: s.Version, InformationURI: home}
	indexes, repeats := map[abi.Code]int{}, map[fingerprint]int{}
	for _, d := range l.kept {
		result := s.resultOf(d)
		if _, listed := indexes[result.RuleID]; !listed {
			indexes[result.RuleID] = len(driver.Rules)
			driver.Rules = append(driver.Rules, ruleOf(result.RuleID))
		}
		result.RuleIndex = indexes[result.RuleID]
		f := l.fingerprint(d, s.Relative)
		repeats[f]++
		digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", f.File, f.Code, f.Names, f.Text))
		result.Fingerprints.LineHash = fmt.Sprintf("%x:%d", digest[:8], repeats[f])
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// ruleOf describes a code by its row in the manual.
func ruleOf(code abi.Code) sarifRule {
	const page = home + "/blob/main/docs/findings.md"
	title := strings.ToUpper(string(code[:1])) + strings.ReplaceAll(string(code[1:]), "-", " ")
	markdown := title + "."
	if r, known := rules()[code]; known {
		markdown = fmt.Sprintf("%s (%s). For example: %s.", title, r.section, r.example)
	}
	full := strings.ReplaceAll(markdown, "`", "")
	const advice = " To accept one, write `// dxabi: ignore %s` on its line. See " + page
	help := plainText(full + strings.ReplaceAll(fmt.Sprintf(advice, code), "`", ""))
	help.Markdown = strings.NewReplacer("{", "{{", "}", "}}").Replace(markdown) + fmt.Sprintf(advice, code)
	return sarifRule{code, plainText(title), plainText(full), help, page}
}

func (s SARIF) resultOf(d abi.Diagnostic) sarifResult {
	result := sarifResult{RuleID: cmp.Or(d.Code, "error"), Level: d.Severity}
	text := d.Message
	d.Pos.File = cmp.Or(d.Pos.File, s.Subject)
	result.Locations = []sarifLocation{s.locationOf(d.Pos, d.Excerpt)}
	for i, n := range d.Notes {
		if n.Pos.File == "" {
			text += "\nNote: " + n.Message
			continue
		}
		related := s.locationOf(n.Pos, n.Excerpt)
		related.ID, related.Message = i+1, plainText(n.Message)
		result.Related = append(result.Related, related)
	}
	if d.Fix != "" {
		text += "\nFix: " + d.Fix
	}
	result.Message = plainText(text)
	return result
}

// plainText keeps a name from being read as a link or a placeholder, which
// sections 3.11.5 and 3.11.6 allow even in plain text.
func plainText(text string) sarifText {
	return sarifText{Text: strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(text)}
}

// locationOf gives a place with a line, which is the first if the finding is about a whole file.
func (s SARIF) locationOf(pos abi.Position, line string) (l sarifLocation) {
	if at := strings.LastIndexByte(pos.File, '#'); at > 0 && path.Ext(pos.File[:at]) != "" && !strings.ContainsAny(pos.File[at:], "./") {
		pos.File = pos.File[:at] // An array in a C header is named after its file.
	}
	pos.File = s.Relative(pos.File)
	uri := url.URL{Path: filepath.ToSlash(pos.File)}
	if filepath.IsAbs(pos.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.StartLine = 1
	if pos.Line > 0 {
		l.Physical.Region = sarifRegion{pos.Line, max(pos.Column, 0)}
		if before := int(pos.Column) - 1; before > 0 && before <= len(line) {
			l.Physical.Region.StartColumn = int32(utf8.RuneCountInString(line[:before])) + 1
		}
	}
	return l
}
