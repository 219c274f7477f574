package hostgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// A plainGroup is the loose constants about one thing, before they are named.
type plainGroup struct {
	group
	subject string // the start of their names
	data    *record
}

// add takes the end of a constant's name.
func (g *plainGroup) add(name string, v value) {
	g.constants = append(g.constants, &constant{symbol: symbol{name: name}, value: v})
}

func (g *plainGroup) addOptional(name string, n abi.Optional) {
	if n.Valid {
		g.add(name, unsignedValue(n.Value))
	}
}

// arrangePlain builds the plain form: all structs side by side, and for each
// permutation a namespace of loose constants.
func (p *plan) arrangePlain() error {
	p.nameStems()
	newCollector(p).collect()
	conflicts := p.conflicts()
	if p.AssertsOnly {
		var err error
		conflicts, err = p.selectAsserted(conflicts)
		if err != nil {
			return err
		}
	}
	contested := map[typeName]bool{}
	if p.QualifyConflicts {
		for _, c := range conflicts {
			contested[typeName{role: c.second.role, hlsl: c.second.hlsl}] = true
		}
	} else {
		p.reportConflicts(conflicts)
	}
	if !p.failed() {
		p.place()
	}
	if p.failed() {
		return nil
	}

	p.helperHome = p.dialect.helperHome()
	h, top := p.newHelpers(), p.topNames("")
	p.nameRecords(top, contested)
	for _, t := range p.types {
		nameType(t, top)
	}
	var blocks []*block
	for _, s := range p.scopes {
		if b := p.plainBlock(s, h, top); len(b.items) > 0 {
			blocks = append(blocks, b)
		}
	}
	if p.Prefix != "" {
		p.prefixNames(blocks)
	}
	p.assemblePlain(blocks, top)
	return nil
}

// assemblePlain finishes what depends on the structs' final names.
func (p *plan) assemblePlain(blocks []*block, top *table) {
	structs := &block{}
	for _, r := range p.records {
		p.nameFields(r, newTable(top.reserved))
		structs.items = append(structs.items, item{record: r})
		if p.dialect.macros && isMacro(r.typ.name) {
			r.alias = top.claim(r.typ.name + "_")
		}
	}
	for _, g := range p.plainGroups {
		if g.data != nil && (g.data.role != roleBlock || g.data.typ.name != g.subject) {
			g.heading += "; fill it with " + g.data.typ.name
		}
	}
	switch {
	case len(structs.items) == 0:
	case p.dialect.declareBeforeUse:
		blocks = slices.Insert(blocks, 0, structs)
	default:
		blocks = append(blocks, structs)
	}
	if len(blocks) > 0 {
		p.parts = []*sourcePart{{blocks: blocks}}
	}
	p.listHelpers()
}

// plainBlock gives the named constants of s.
func (p *plan) plainBlock(s *scope, h *helpers, top *table) *block {
	groups := slices.DeleteFunc(p.groupsOf(s), func(g *plainGroup) bool { return len(g.constants) == 0 })
	if len(groups) == 0 {
		return &block{}
	}
	p.plainGroups = append(p.plainGroups, groups...)
	home, prefix := &namespace{summary: s.summary(), names: top}, s.stem
	if !p.dialect.flat() {
		home.name = top.claim(p.dialect.scopeName(s.stem, true))
		home.names, prefix = newTable(top.reserved, home.name), ""
	}
	b, subjects := &block{home: home}, newTable(nil)
	for _, g := range groups {
		subject := ""
		if g.subject != "" {
			subject = subjects.claim(pascal(g.subject))
		}
		for _, k := range g.constants {
			k.symbol = symbol{home.names.claim(p.dialect.constantName(prefix + subject + k.name)), home}
		}
		b.items = append(b.items, item{group: &g.group})
	}
	// The name is taken even without inputs, so that it means nothing else.
	name := home.names.claim(p.dialect.constantName(prefix + "InputElements"))
	if len(s.inputs) > 0 {
		table := &constant{symbol: symbol{name, home}, value: inputTable(s.inputs, h.inputElement)}
		b.items = append(b.items, item{group: &group{p.dialect.inputsHeading(s), []*constant{table}}})
	}
	return b
}

func (p *plan) groupsOf(s *scope) []*plainGroup {
	groups := []*plainGroup{threadsGroup("", s.Threads)}
	for i := range s.Functions {
		groups = append(groups, threadsGroup(s.Functions[i].Name, s.Functions[i].Threads))
	}
	for i := range s.bindings {
		groups = append(groups, bindingGroup(s, &s.bindings[i]))
	}
	for _, d := range s.dataTypes {
		g := &plainGroup{subject: d.Name}
		g.heading = fmt.Sprintf("A buffer of %s by %s rules", commentText(d.Name), d.Rules)
		g.addContents(d.contents, d.LayoutHash(), d.Rules == abi.RulesCBuffer)
		groups = append(groups, g)
	}
	if len(s.inputs) > 0 {
		g := &plainGroup{group: group{heading: "The size of a vertex that holds every input"}}
		g.add("VertexStride", unsignedValue(s.vertexSize))
		groups = append(groups, g)
	}
	for _, k := range s.SpecConstants {
		g := &plainGroup{group: group{heading: describeSpecConstant(k)}, subject: k.Name}
		g.add("ConstantID", unsignedValue(k.ID))
		groups = append(groups, g)
	}
	if p.SDL {
		g := &plainGroup{group: group{heading: "The resource counts that SDL_GPU asks for"}}
		for i, count := range s.sdlCounts() {
			g.add(pascal(sdlCountNames[i]), count)
		}
		groups = append(groups, g)
	}
	return groups
}

func describeSpecConstant(k abi.SpecConstant) string {
	return commentText(fmt.Sprintf("The specialization constant %v %s, by default %s", k.Type, k.Name, k.Default()))
}

func threadsGroup(function string, threads [3]uint32) *plainGroup {
	g := &plainGroup{group: group{heading: "Thread group size"}, subject: function}
	if function != "" {
		g.heading += " of " + commentText(function)
	}
	if threads != [3]uint32{} {
		for i, axis := range []string{"X", "Y", "Z"} {
			g.add("Threads"+axis, unsignedValue(threads[i]))
		}
	}
	return g
}

func bindingGroup(s *scope, b *binding) *plainGroup {
	g := &plainGroup{group: group{heading: b.describe(true)}, subject: b.Name}
	if b.Unused && b.Binding != abi.BindingPredicted {
		g.heading += " (unused)"
	}
	switch {
	case b.isPushConstants():
		offset, size := b.PushConstantRange()
		g.add("RangeStageFlags", vulkanStageFlags(s.Shader))
		g.add("RangeOffset", unsignedValue(offset))
		g.add("RangeSize", unsignedValue(size))
	case b.onVulkan():
		g.add("Set", unsignedValue(b.Vulkan.Set))
		g.add("Binding", unsignedValue(b.Vulkan.Binding))
		g.add("DescriptorType", unsignedValue(vulkanDescriptorType(b.Vulkan.Type)))
		g.addOptional("CounterBinding", b.Vulkan.CounterBinding)
	default:
		hasRegister := b.Register != abi.NoRegister
		g.addOptional("Register", abi.Optional{Value: uint32(b.Register), Valid: hasRegister})
		g.addOptional("Space", abi.Optional{Value: uint32(b.Space), Valid: b.Space != abi.NoSpace && (hasRegister || b.Space != 0)})
	}
	g.addOptional("Count", abi.Optional{Value: uint32(b.Count), Valid: b.Count != 1 && b.Count != abi.Unbounded})
	g.addOptional("RootParameter", b.root.parameter)
	g.addOptional("TableOffset", b.root.tableOffset)
	g.addOptional("RootConstants", b.root.constants)
	if b.known {
		g.addContents(b.contents, b.LayoutHash(), b.Class == abi.ClassCBV && b.Count == 1 && !b.onVulkan())
	}
	return g
}

// addContents adds the size and hash of a buffer's data. For one that root
// constants could fill, it adds how many reach to the end of its last member.
func (g *plainGroup) addContents(c contents, hash abi.LayoutHash, couldBeRootConstants bool) {
	const mostRootConstants = 64
	g.data = c.data
	if c.uniform {
		g.add("Size", unsignedValue(c.size))
	} else {
		g.add("Stride", unsignedValue(c.size))
	}
	g.add("LayoutHash", value{scalar: abi.ScalarUint64, text: "0x" + hash.String()})
	if couldBeRootConstants && c.data != nil && c.data.typ.extent <= rootConstantSize*mostRootConstants {
		g.add("Num32BitValues", unsignedValue(uint32(roundUp(c.data.typ.extent, rootConstantSize)/rootConstantSize)))
	}
}

// summary says which shader s is.
func (s *scope) summary() string {
	if s.Stage == abi.StageNone || s.Stage == abi.StageLibrary {
		return s.title()
	}
	return fmt.Sprintf("the %v shader %s", s.Stage, s.title())
}

// topNames gives a table of top-level names that has those the output needs anyway.
func (p *plan) topNames(prefix string) *table {
	top := newTable(setOf(p.dialect.keywords).has, strings.Fields(p.dialect.helpers)...)
	for helper := range strings.FieldsSeq(p.dialect.prefixed) {
		top.taken[prefix+helper] = true
	}
	for _, t := range p.types {
		if t.kind == kindMapped {
			top.taken[firstName(t.host)] = true
		}
	}
	return top
}

// prefixNames starts every top-level name with the prefix. A name that starts
// with it already does not get it twice.
func (p *plan) prefixNames(blocks []*block) {
	top := p.topNames(p.Prefix)
	rename := func(name *string) { *name = top.claim(p.withPrefix(*name)) }
	for _, r := range p.records {
		rename(&r.typ.name)
	}
	for _, t := range p.types {
		if t.kind == kindBool || t.kind == kindHalf {
			t.name = p.Prefix + t.name
		} else if t.kind != kindMapped {
			rename(&t.name)
		}
	}
	for _, b := range blocks {
		if !p.dialect.flat() {
			rename(&b.home.name)
			continue
		}
		for _, it := range b.items {
			for _, k := range it.group.constants {
				rename(&k.name)
			}
		}
	}
}

// nameRecords names the structs that have an HLSL name first, so that only the
// names which the generator makes up have to give way.
func (p *plan) nameRecords(top *table, contested map[typeName]bool) {
	var plain, qualified []*record
	for _, r := range p.records {
		if r.role <= roleBlock && contested[typeName{role: r.role, hlsl: r.hlsl}] {
			qualified = append(qualified, r)
		} else if r.role != roleStruct || r.hlsl != "" {
			plain = append(plain, r)
		}
	}
	claimRecords(plain, top, func(r *record) string { return p.dialect.typeName(r.hlsl) })
	claimRecords(qualified, top, func(r *record) string { return r.scope.stem + pascal(p.dialect.typeName(r.hlsl)) })
	for _, r := range qualified {
		r.variant = true
	}
	for _, r := range slices.Backward(p.records) { // owners first
		switch {
		case r.typ.name != "":
		case r.owner != nil:
			r.typ.name = top.claim(clip(r.owner.typ.name) + pascal(r.ownerMember))
		default:
			r.typ.name = top.claim(pascal(r.buffer) + "Data")
		}
	}
}

// claimRecords names records role by role. spell gives the name of a struct or block.
func claimRecords(records []*record, top *table, spell func(*record) string) {
	type spelling struct{ hlsl, host string }
	structured := map[spelling]bool{}
	for _, r := range records {
		if r.role == roleStruct && r.rules == abi.RulesStructured {
			structured[spelling{r.hlsl, spell(r)}] = true
		}
	}
	for role := range roleVertex + 1 {
		for _, r := range records {
			if r.role != role {
				continue
			}
			name := spell(r)
			switch {
			case role == roleStruct && r.rules == abi.RulesCBuffer && structured[spelling{r.hlsl, name}]:
				name, r.variant = name+"CBuffer", true
			case role == roleBlock && top.taken[name]:
				name, r.variant = name+"Buffer", true
			case role == roleGlobals:
				name = r.scope.stem + pascal(r.hlsl)
			case role == roleElement:
				name = r.scope.stem + pascal(r.hlsl) + "Element"
			case role == roleVertex:
				name = r.scope.stem + "Vertex"
			}
			r.typ.name = top.claim(name)
		}
	}
}
