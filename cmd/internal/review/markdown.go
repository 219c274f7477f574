package review

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/display"
)

// maxComment is the size in bytes at which a comment is cut. GitHub refuses one of
// more than 65,536 characters.
const maxComment = 60_000

// Markdown gives a pull-request comment. With expand, it lists consequences and
// shaders in sections that a reader can open.
func (r *Review) Markdown(expand bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### Shader interfaces\n\n%s.\n", r.Summary())
	f := r.fold()
	var sections []string
	for _, t := range f.topics {
		sections = append(sections, markdownTopic(t, expand))
	}
	var unseen []string
	for _, i := range f.unseen {
		unseen = append(unseen, "- "+markdownText(i.message)+markdownWhere(i.shaders))
	}
	if note := r.BothReadNote(expand); note != "" {
		unseen = append(unseen, "- "+markdownText(note))
	}
	sections = append(sections, details("Not compared", unseen))
	for _, section := range sections {
		if room := maxComment - b.Len(); len(section) > room {
			// A section is cut at the end of a line, and before any part that opens.
			start, _, _ := strings.Cut(section[:room], "<details>")
			b.WriteString(start[:strings.LastIndexByte(start, '\n')+1])
			b.WriteString("\nThe rest does not fit in a comment. Run `dxabi diff` to see it.\n")
			break
		}
		b.WriteString(section)
	}
	return b.String()
}

func markdownTopic(t *topic, expand bool) string {
	var b strings.Builder
	b.WriteString("\n")
	if t.needsHeading() {
		fmt.Fprintf(&b, "%s, in %s%s:\n\n", markdownCode(t.title()), markdownText(t.shaders.String()), t.sharedNote())
	}
	var consequences, files []string
	for _, i := range t.items {
		b.WriteString(markdownItem(i, t.shadersToTell(i)))
		if len(i.consequences) > 0 {
			b.WriteString(", which " + markdownText(i.effects()))
		}
		b.WriteString("\n")
		for _, c := range i.consequences {
			consequences = append(consequences, markdownItem(c, c.shaders.unless(i.shaders)))
		}
	}
	for _, name := range t.shaders.files() {
		files = append(files, "- "+markdownCode(name))
	}
	if expand {
		b.WriteString(details("Consequences", consequences) + details("Shaders", files))
	}
	return b.String()
}

func markdownItem(i *item, shaders shaderSet) string {
	verdict := "Safe:"
	if i.breaking {
		verdict = "**Breaking:**"
	}
	return fmt.Sprintf("- %s %s: %s%s", verdict, markdownCode(i.subject()), markdownText(i.message), markdownWhere(shaders))
}

func markdownWhere(shaders shaderSet) string {
	if len(shaders) == 0 {
		return ""
	}
	return " (in " + markdownText(shaders.String()) + ")"
}

func details(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return fmt.Sprintf("\n<details><summary>%s (%d)</summary>\n\n%s\n\n</details>\n", title, len(lines), strings.Join(lines, "\n"))
}

// markdownText keeps text from being read as markup. A word with a character that
// Markdown or GitHub acts on, as in a link, a mention or an issue number, becomes code.
func markdownText(text string) string {
	words := strings.Split(display.Safe(text), " ")
	for i, word := range words {
		bare := strings.TrimRight(word, ",:;")
		emphasizes := strings.Trim(bare, "_") != bare // an underscore within a word does not
		if emphasizes || strings.ContainsAny(bare, "\\`*[]<>&|~#@$:") || strings.Contains(strings.ToLower(bare), "www.") {
			words[i] = markdownCode(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}

func markdownCode(text string) string {
	return "`" + strings.ReplaceAll(display.Safe(text), "`", `\x60`) + "`"
}
