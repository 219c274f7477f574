package review

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/dxabi/dxabi/cmd/internal/display"
)

// WriteJSON writes one object to a line, for each pair of shaders.
func (r *Review) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	for _, o := range r.Outcomes {
		if err := encoder.Encode(o); err != nil {
			return err
		}
	}
	return nil
}

// WriteText writes the changes for a terminal or a log. With expand, a set's
// consequences and shaders are listed instead of counted.
func (r *Review) WriteText(w display.Writer, expand bool) {
	if !r.folded {
		for _, o := range r.Outcomes {
			r.writeOutcome(w, o)
		}
		return
	}
	f := r.fold()
	for _, t := range f.topics {
		writeTopic(w, t, expand)
	}
	for _, i := range f.unseen {
		fmt.Fprintf(w, "%s %s%s\n", unseenLabel(w), display.Safe(i.message), where(w, i.shaders))
		writeFiles(w, i.shaders, expand)
	}
}

func (r *Review) writeOutcome(w display.Writer, o *Outcome) {
	prefix := ""
	if r.many {
		prefix = w.Paint(display.Bold, display.Safe(o.title())+":") + " "
	}
	for _, change := range o.Changes {
		fmt.Fprintf(w, "%s%s %s\n", prefix, label(w, change.Breaking), display.Safe(change.String()))
	}
	for _, unseen := range o.Unseen {
		fmt.Fprintf(w, "%s%s %s\n", prefix, unseenLabel(w), display.Safe(unseen))
	}
}

func writeTopic(w display.Writer, t *topic, expand bool) {
	indent := ""
	if t.needsHeading() {
		indent = "  "
		fmt.Fprintf(w, "%s, in %s%s\n", w.Paint(display.Bold, display.Safe(t.title())), display.Safe(t.shaders.String()), t.sharedNote())
	}
	for _, i := range t.items {
		fmt.Fprintf(w, "%s%s %s: %s%s\n", indent, label(w, i.breaking), display.Safe(i.subject()), display.Safe(i.message), where(w, t.shadersToTell(i)))
		if len(i.consequences) > 0 && !expand {
			fmt.Fprintf(w, "%s  which %s\n", indent, display.Safe(i.effects()))
			continue
		}
		for _, c := range i.consequences {
			fmt.Fprintf(w, "%s  %s %s: %s%s\n", indent, label(w, c.breaking), display.Safe(c.subject()), display.Safe(c.message), where(w, c.shaders.unless(i.shaders)))
		}
	}
	writeFiles(w, t.shaders, expand)
}

func writeFiles(w display.Writer, shaders shaderSet, expand bool) {
	if files := shaders.files(); expand && len(files) > 1 {
		for _, name := range files {
			fmt.Fprintf(w, "  in %s\n", display.Safe(name))
		}
	}
}

func (t *topic) sharedNote() string {
	if t.shared {
		return "; the host includes its header, and must be compiled again"
	}
	return ""
}

// shadersToTell gives the shaders of one of t's items, or none if the line or its heading says them.
func (t *topic) shadersToTell(i *item) shaderSet {
	if t.needsHeading() {
		return i.shaders.unless(t.shaders)
	}
	if o := i.shaders[0]; len(i.shaders) == 1 && o.title() == i.owner {
		return nil
	}
	return i.shaders
}

// unless gives s, or none if it is all of a set that contains it.
func (s shaderSet) unless(all shaderSet) shaderSet {
	if len(s) == len(all) {
		return nil
	}
	return s
}

func where(w display.Writer, shaders shaderSet) string {
	if len(shaders) == 0 {
		return ""
	}
	return " " + w.Paint(display.Dim, "(in "+display.Safe(shaders.String())+")")
}

func label(w display.Writer, breaking bool) string {
	if breaking {
		return w.Paint(display.Red, "breaking:")
	}
	return w.Paint(display.Green, "safe:")
}

func unseenLabel(w display.Writer) string { return w.Paint(display.Yellow, "not compared:") }
