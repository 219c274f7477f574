package rootsig

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A Scope is what a root signature's text is declared as.
type Scope uint8

// The scopes.
const (
	ScopeAny    Scope = iota // compiled on its own, as by dxc -T rootsig_1_1
	ScopeGlobal              // a shader's or a GlobalRootSignature: the local flag is refused
	ScopeLocal               // a LocalRootSignature: the local flag is added
)

// ParseOptions say how to read a root signature's text.
type ParseOptions struct {
	Version abi.RootVersion // zero means 1.1
	Scope   Scope
	// Locate maps an offset in the text, from 0 to its length, to a place in
	// the caller's file. Without it, the text is line 1 of a file with no name.
	Locate func(offset int) abi.Position
}

// maxSyntaxErrors is the number of errors after which Parse gives up.
const maxSyntaxErrors = 20

// Parse reads DXC's root signature language exactly as DXC does, and gives
// each part its position. The result need not be valid: DXC also applies
// [Validate]. An error is an [abi.Diagnostics].
func Parse(text string, opts ParseOptions) (*abi.RootSignature, error) {
	text, _, _ = strings.Cut(text, "\x00")
	p := parser{text: text, opts: opts, tok: scan(text, 0)}
	p.rs = &abi.RootSignature{Version: cmp.Or(opts.Version, abi.RootVersion11), Pos: p.locate(p.tok)}
	if opts.Scope == ScopeLocal {
		p.rs.Flags = abi.RootLocal
	}
	for p.tok.text != "" && len(p.errors) < maxSyntaxErrors && p.entries <= abi.MaxRootEntries {
		p.element()
		if p.tok.text != "" {
			p.expect(",")
		}
		if p.failed {
			p.resume()
		}
	}
	if p.errors != nil {
		return nil, p.errors
	}
	return p.rs, nil
}

// A parser records the first error of each element, and then consumes no tokens until it
// skips to the next element.
type parser struct {
	text      string
	opts      ParseOptions
	tok       token // the next one
	depth     int   // of the parentheses consumed
	rs        *abi.RootSignature
	entries   int
	seenFlags bool
	failed    bool
	errors    abi.Diagnostics
}

func (p *parser) locate(t token) abi.Position {
	if p.opts.Locate == nil {
		return abi.Position{Line: 1, Column: int32(t.offset) + 1}
	}
	return p.opts.Locate(t.offset)
}

func (p *parser) next() token {
	t := p.tok
	if p.failed {
		return t
	}
	switch t.text {
	case "(":
		p.depth++
	case ")":
		p.depth--
	}
	p.tok = scan(p.text, t.offset+len(t.text))
	return t
}

func (p *parser) accept(word string) bool {
	if p.failed || !p.tok.is(word) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.expected(p.tok, `"`+mark+`"`)
	}
}

// resume skips to the element after the one that failed.
func (p *parser) resume() {
	p.failed = false
	for p.tok.text != "" && (p.next().text != "," || p.depth > 0) {
	}
	p.depth = 0
}

func (p *parser) fail(at token, code abi.Code, message, fix string) {
	if !p.failed {
		p.failed = true
		p.errors = append(p.errors, abi.Diagnostic{Code: code, Pos: p.locate(at), Message: message, Fix: fix})
	}
}

func (p *parser) expected(found token, what string) {
	if !p.failed {
		p.fail(found, CodeSyntax, fmt.Sprintf("expected %s in the root signature, found %v", what, found), hintFor(found))
	}
}

// hintFor explains the spellings that look right and that DXC refuses.
func hintFor(t token) string {
	lower := token{text: strings.ToLower(t.text)}
	switch {
	case t.text == "\t", t.text == "\n", t.text == "\r":
		return "use spaces: DXC takes nothing else for white space here"
	case lower.isRegister() && !t.isRegister():
		return "write the register's letter in lower case"
	case strings.HasPrefix(lower.text, "0x"):
		return "write the number in decimal"
	case strings.HasPrefix(lower.text, "d3d12_"):
		return "leave out the D3D12_ prefix"
	}
	return ""
}

// entry counts a parameter, range or sampler that starts at head.
func (p *parser) entry(head token) abi.Position {
	p.entries++
	if p.entries > abi.MaxRootEntries {
		p.fail(head, CodeLimit, fmt.Sprintf("the root signature has more than %d parameters, ranges and static samplers, which is the limit", abi.MaxRootEntries), "")
	}
	return p.locate(head)
}

func (p *parser) element() {
	switch head := p.tok; {
	case p.accept("RootFlags"):
		p.rootFlags(head)
	case p.accept("RootConstants"):
		p.constants(head)
	case p.accept("CBV"):
		p.descriptor(head, abi.ParameterCBV, abi.ClassCBV)
	case p.accept("SRV"):
		p.descriptor(head, abi.ParameterSRV, abi.ClassSRV)
	case p.accept("UAV"):
		p.descriptor(head, abi.ParameterUAV, abi.ClassUAV)
	case p.accept("DescriptorTable"):
		p.table(head)
	case p.accept("StaticSampler"):
		p.sampler(head)
	default:
		p.expected(head, "RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler")
	}
}

func (p *parser) rootFlags(head token) {
	if p.seenFlags {
		p.fail(head, CodeSyntax, "the root signature has RootFlags twice", "join the flags with | in one RootFlags")
	}
	p.seenFlags = true
	p.expect("(")
	flags := abi.RootFlags(p.flags(rootFlagWords))
	p.expect(")")
	if flags&abi.RootLocal != 0 && p.opts.Scope == ScopeGlobal {
		p.fail(head, CodeFlags, "a global root signature has the flag LOCAL_ROOT_SIGNATURE", "remove the flag, or declare a LocalRootSignature")
	}
	p.rs.Flags |= flags
}

func (p *parser) constants(head token) {
	c := abi.RootParameter{Type: abi.ParameterConstants, Pos: p.entry(head)}
	counted := false
	c.Register = p.arguments(head, abi.ClassCBV, []argument{
		{"num32BitConstants", func() { c.Count, counted = p.unsigned(), true }},
		{"space", func() { c.Space = p.unsigned() }},
		{"visibility", func() { c.Visibility = p.visibility() }},
	})
	if !counted {
		p.fail(head, CodeSyntax, "RootConstants does not say how many constants it holds", "add num32BitConstants=N")
	}
	p.rs.Parameters = append(p.rs.Parameters, c)
}

func (p *parser) descriptor(head token, typ abi.ParameterType, class abi.Class) {
	d := abi.RootParameter{Type: typ, Pos: p.entry(head)}
	d.Register = p.arguments(head, class, []argument{
		{"space", func() { d.Space = p.unsigned() }},
		{"visibility", func() { d.Visibility = p.visibility() }},
		{"flags", func() { d.Flags = p.descriptorFlags(descriptorFlagWords) }},
	})
	p.rs.Parameters = append(p.rs.Parameters, d)
}

func (p *parser) table(head token) {
	table := abi.RootParameter{Type: abi.ParameterTable, Pos: p.entry(head)}
	seenVisibility := false
	p.expect("(")
	for more := !p.failed; more; more = p.more() {
		item := p.tok
		if class, ok := rangeWords.value(item.text); ok {
			table.Ranges = append(table.Ranges, p.descriptorRange(p.next(), abi.Class(class)))
		} else if p.accept("visibility") {
			p.once(&seenVisibility, head, item, "visibility")
			p.expect("=")
			table.Visibility = p.visibility()
		} else {
			p.expected(item, "CBV, SRV, UAV, Sampler or visibility")
		}
	}
	p.rs.Parameters = append(p.rs.Parameters, table)
}

func (p *parser) descriptorRange(head token, class abi.Class) abi.DescriptorRange {
	r := abi.DescriptorRange{Class: class, Count: 1, Offset: abi.OffsetAppend, Pos: p.entry(head)}
	r.Register = p.arguments(head, class, []argument{
		{"numDescriptors", func() { r.Count = p.countOr("unbounded") }},
		{"space", func() { r.Space = p.unsigned() }},
		{"offset", func() { r.Offset = p.countOr("DESCRIPTOR_RANGE_OFFSET_APPEND") }},
		{"flags", func() { r.Flags = p.descriptorFlags(rangeFlagWords) }},
	})
	return r
}

func (p *parser) sampler(head token) {
	s := defaultSampler
	s.Pos = p.entry(head)
	s.Register = p.arguments(head, abi.ClassSampler, []argument{
		{"filter", func() { s.Filter = p.filter() }},
		{"addressU", func() { s.AddressU = abi.AddressMode(p.keyword(addressWords)) }},
		{"addressV", func() { s.AddressV = abi.AddressMode(p.keyword(addressWords)) }},
		{"addressW", func() { s.AddressW = abi.AddressMode(p.keyword(addressWords)) }},
		{"mipLODBias", func() { s.MipLODBias = p.lod() }},
		{"maxAnisotropy", func() { s.MaxAnisotropy = p.unsigned() }},
		{"comparisonFunc", func() { s.ComparisonFunc = abi.ComparisonFunc(p.keyword(comparisonWords)) }},
		{"borderColor", func() { s.BorderColor = abi.BorderColor(p.keyword(borderWords)) }},
		{"minLOD", func() { s.MinLOD = p.lod() }},
		{"maxLOD", func() { s.MaxLOD = p.lod() }},
		{"space", func() { s.Space = p.unsigned() }},
		{"visibility", func() { s.Visibility = p.visibility() }},
	})
	p.rs.Samplers = append(p.rs.Samplers, s)
}
