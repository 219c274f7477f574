package rootsig

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// An argument is a name that may be followed by "=", and the reader of its value.
type argument struct {
	name string
	read func()
}

// arguments reads a list in parentheses of one register and any of args, in any
// order, and gives the register.
func (p *parser) arguments(head token, class abi.Class, args []argument) (register uint32) {
	var seen [12]bool // a static sampler has the most
	seenRegister := false
	p.expect("(")
	for more := !p.failed; more; more = p.more() {
		item := p.tok
		if item.isRegister() {
			p.once(&seenRegister, head, item, "a register")
			register = p.register(head, class)
		} else if i := slices.IndexFunc(args, func(a argument) bool { return item.is(a.name) }); i >= 0 {
			p.once(&seen[i], head, p.next(), args[i].name)
			p.expect("=")
			args[i].read()
		} else {
			what := "a " + string(class.Letter()) + " register"
			for _, a := range args[:len(args)-1] {
				what += ", " + a.name
			}
			p.expected(item, what+" or "+args[len(args)-1].name)
		}
	}
	if !seenRegister {
		p.fail(head, CodeSyntax, head.text+" has no register", fmt.Sprintf("add one, such as %c0", class.Letter()))
	}
	return register
}

// more consumes what ends an item of a list, and reports whether another follows.
func (p *parser) more() bool {
	if p.accept(",") {
		return true
	}
	if !p.accept(")") {
		p.expected(p.tok, `"," or ")"`)
	}
	return false
}

func (p *parser) once(seen *bool, head, item token, what string) {
	if *seen {
		p.fail(item, CodeSyntax, head.text+" is given "+what+" twice", "remove one")
	}
	*seen = true
}

func (p *parser) register(head token, class abi.Class) uint32 {
	t := p.next()
	n, ok := t.register()
	if !ok {
		p.expected(t, "a register number below 4294967296")
	} else if t.text[0] != class.Letter() {
		p.fail(t, CodeSyntax, fmt.Sprintf("%s takes a %c register, not %s", head.text, class.Letter(), t.text),
			fmt.Sprintf("write %c%d, or change %s to the kind that %s belongs to", class.Letter(), n, head.text, t.text))
	}
	return n
}

// value consumes the next token if it was understood, and otherwise fails.
func (p *parser) value(understood bool, what string) {
	if !understood {
		p.expected(p.tok, what)
	}
	p.next()
}

func (p *parser) unsigned() uint32 {
	n, ok := p.tok.unsigned()
	p.value(ok, "a number from 0 to 4294967295")
	return n
}

// countOr reads a number, or the word that stands for the largest.
func (p *parser) countOr(word string) abi.Count {
	if p.accept(word) {
		return abi.Unbounded
	}
	n, ok := p.tok.unsigned()
	if !ok {
		p.expected(p.tok, word+" or a number from 0 to 4294967295")
	}
	p.next()
	return abi.Count(n)
}

func (p *parser) lod() abi.LOD {
	f, ok := p.tok.float()
	p.value(ok, "a 32-bit number")
	return abi.LOD(f)
}

func (p *parser) keyword(v vocabulary) uint32 {
	n, ok := v.value(p.tok.text)
	if !ok {
		p.expected(p.tok, v.what+" such as "+v.keywords[0].name)
	}
	p.next()
	return n
}

func (p *parser) visibility() abi.Visibility { return abi.Visibility(p.keyword(visibilityWords)) }

func (p *parser) filter() abi.Filter {
	f, ok := filterValue(p.tok.text)
	p.value(ok, "a filter such as FILTER_MIN_MAG_MIP_LINEAR")
	return f
}

// flags reads 0, or keywords joined by "|".
func (p *parser) flags(v vocabulary) (flags uint32) {
	if p.tok.isNumber() {
		n, ok := p.tok.unsigned()
		p.value(ok && n == 0, "0 or "+v.what+" by name")
		return 0
	}
	for more := true; more; more = p.accept("|") {
		flags |= p.keyword(v)
	}
	return flags
}

func (p *parser) descriptorFlags(v vocabulary) abi.DescriptorFlags {
	if p.rs.Version == abi.RootVersion10 {
		p.fail(p.tok, CodeFlags, "a version 1.0 root signature has no descriptor flags, not even 0", "remove flags=, or use version 1.1")
	}
	return abi.DescriptorFlags(p.flags(v))
}
