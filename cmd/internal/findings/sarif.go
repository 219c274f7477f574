package findings

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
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
		ID      abi.Code `json:"id"`
		HelpURI string   `json:"helpUri"`
	}
	sarifResult struct {
		RuleID    abi.Code        `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     abi.Severity    `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifText struct {
		Text string `json:"text"`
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

// WriteSARIF writes the findings as one run of the given version of dxabi.
func (l *Log) WriteSARIF(w io.Writer, version string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	driver := &run.Tool.Driver
	*driver = sarifDriver{Name: "dxabi", Version: version, InformationURI: home}
	rules := map[abi.Code]int{}
	for _, d := range l.kept {
		result := resultOf(d)
		if _, listed := rules[result.RuleID]; !listed {
			rules[result.RuleID] = len(driver.Rules)
			driver.Rules = append(driver.Rules, sarifRule{result.RuleID, home + "/blob/main/docs/findings.md"})
		}
		result.RuleIndex = rules[result.RuleID]
		run.Results = append(run.Results, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func resultOf(d abi.Diagnostic) sarifResult {
	result := sarifResult{RuleID: cmp.Or(d.Code, "error"), Level: d.Severity}
	text := d.Message
	if d.Pos.File != "" {
		result.Locations = []sarifLocation{locationOf(d.Pos, d.Excerpt)}
	}
	for i, n := range d.Notes {
		if n.Pos.File == "" {
			text += "\nNote: " + n.Message
			continue
		}
		related := locationOf(n.Pos, n.Excerpt)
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
	return sarifText{strings.NewReplacer("](", `\](`, "{", "{{", "}", "}}").Replace(text)}
}

func locationOf(pos abi.Position, line string) (l sarifLocation) {
	uri := url.URL{Path: filepath.ToSlash(pos.File)}
	if filepath.IsAbs(pos.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l.Physical.Artifact.URI = uri.String()
	if pos.Line > 0 {
		l.Physical.Region = sarifRegion{pos.Line, max(pos.Column, 0)}
		if before := int(pos.Column) - 1; before > 0 && before <= len(line) {
			l.Physical.Region.StartColumn = int32(utf8.RuneCountInString(line[:before])) + 1
		}
	}
	return l
}
