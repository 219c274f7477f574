package pp

import (
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// longestComment is how far from a declaration, in bytes, its comments are looked for.
const longestComment = 4096

// Comment gives the comments that go with the name declared at pos, without their
// marks: those on the lines just before it, and then the one that ends its line.
func (p *Preprocessor) Comment(pos Pos) string {
	pos = p.invokedAt(pos)
	if pos == 0 {
		return ""
	}
	in, offset := p.inclusionAt(pos)
	text := in.file.text[:in.file.size()]
	before, after := string(text[max(offset-longestComment, 0):offset]), string(text[offset:min(offset+longestComment, len(text))])
	var lines []string
	for line := range strings.Lines(leadingComment(before) + "\n" + trailingComment(after)) {
		line = strings.TrimSpace(line)
		for _, mark := range [...]string{"///<", "//!<", "///", "//!", "//", "/**<", "/**", "/*!", "/*"} {
			line = strings.TrimPrefix(line, mark)
		}
		line = strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(line, "*/"), "*"))
		if strings.Trim(line, "/*-=") != "" { // neither blank nor a rule
			lines = append(lines, line)
		}
	}
	return strings.ToValidUTF8(strings.Join(lines, "\n"), "\uFFFD")
}

// leadingComment gives the comment that fills the lines before the last of text,
// unless another declaration comes first on that line.
func leadingComment(text string) string {
	end := strings.LastIndexByte(text, '\n')
	if end < 0 || strings.ContainsAny(text[end:], ";{}") {
		return ""
	}
	start := end
	for start >= 0 {
		previous := strings.LastIndexByte(text[:start], '\n')
		line := strings.TrimSpace(text[previous+1 : start])
		if open := strings.LastIndex(text[:start], "/*"); open >= 0 && strings.HasSuffix(line, "*/") && !strings.HasPrefix(line, "//") {
			previous = strings.LastIndexByte(text[:open], '\n')
			if strings.TrimSpace(text[previous+1:open]) != "" {
				break // it ends the line of something else
			}
		} else if !strings.HasPrefix(line, "//") || strings.HasSuffix(line, ";") { // code, even if it is commented out
			break
		}
		start = previous
	}
	return text[min(start+1, end):end]
}

// trailingComment gives the comment on the first line of text, unless another declaration comes before it.
func trailingComment(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	code, _, _ := strings.Cut(line, "//")
	code, _, isBlock := strings.Cut(code, "/*")
	_, rest, _ := strings.Cut(code, ";")
	_, inside, _ := strings.Cut(code, "{")
	opens := strings.Count(code, "{") - strings.Count(code, "}")
	if strings.TrimSpace(rest) != "" || opens < 0 || opens > 0 && strings.TrimSpace(inside) != "" {
		return ""
	}
	if isBlock {
		comment, _, _ := strings.Cut(text[len(code):], "*/")
		return comment
	}
	return line[len(code):]
}

// End gives the position just after a token, or after the outermost invocation of the macro that it comes from.
func (p *Preprocessor) End(t Token) abi.Position {
	pos, size := t.Pos, len(p.Text(t))
	for pos >= firstExpanded {
		e := p.expansionAt(pos)
		pos, size = e.end, len(")")
		if e.end == e.site {
			size = len(p.bytes(p.macros[e.macro].name))
		}
	}
	end := p.Position(pos)
	end.Column += int32(size)
	return end
}
