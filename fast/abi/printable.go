package abi

// Printable returns [ErrLimit] if s, with its types written out as a tree, passes
// [MaxPrintedFields], [MaxPrintedText] or [MaxTypeDepth]. It takes time linear in the
// size of the graph. Call it before a walk that visits a struct again wherever it is used.
func (s *Shader) Printable() error {
	trees, total := treeSizes{}, treeSize{text: s.listedText()}
	for i := range s.Resources {
		r := &s.Resources[i]
		total.add(r.Name, r.Pos, trees.ofFields(r.Fields, 0))
		if r.Element != nil {
			total.add(r.Name, r.Pos, trees.ofStruct(r.Element.Struct, 0))
		}
		if err := total.check(r.Name); err != nil {
			return err
		}
	}
	for i := range s.Types {
		d := &s.Types[i]
		total.add(d.Name, Position{}, trees.ofStruct(d.Type.Struct, 0))
		if err := total.check(d.Name); err != nil {
			return err
		}
	}
	addType := func(name string, pos Position, t *Type) {
		var inner treeSize
		if t != nil {
			inner = trees.ofStruct(t.Struct, 0)
		}
		total.add(name, pos, inner)
	}
	addType("", Position{}, s.Payload)
	for i := range s.Functions {
		f := &s.Functions[i]
		addType("", Position{}, f.Payload)
		addType("", Position{}, f.Attributes)
		for _, callee := range f.Callees {
			if uint64(callee) < uint64(len(s.Functions)) {
				addType(s.Functions[callee].Name, Position{}, nil)
			}
		}
		for _, call := range f.Calls {
			addType(f.Name, call.Pos, call.Type)
		}
		if n := f.Node; n != nil {
			addType(n.ShareInputOf.Name, Position{}, nil)
			addType(n.ID.Name, n.Input.Pos, n.Input.Type)
			for j := range n.Outputs {
				addType(n.Outputs[j].To.Name, n.Outputs[j].Pos, n.Outputs[j].Type)
			}
		}
		if err := total.check(f.Name); err != nil {
			return err
		}
	}
	return total.check(s.File)
}

// listedText gives the bytes of the names in s other than those of resources and
// types. An export's or subobject's name counts again with each thing it lists.
func (s *Shader) listedText() (text int64) {
	add := func(owner, name string, pos Position) {
		text += int64(len(owner)) + int64(len(name)) + int64(len(pos.File))
	}
	addNames := func(owner string, names ...string) {
		for _, name := range names {
			add(owner, name, Position{})
		}
	}
	addRoot := func(owner string, rs *RootSignature) {
		if rs == nil {
			return
		}
		for i := range rs.Parameters {
			add(owner, "", rs.Parameters[i].Pos)
			for _, r := range rs.Parameters[i].Ranges {
				add(owner, "", r.Pos)
			}
		}
		for i := range rs.Samplers {
			add(owner, "", rs.Samplers[i].Pos)
		}
	}
	for _, signature := range [...][]SignatureElement{s.Inputs, s.Outputs, s.PatchConstants} {
		for i := range signature {
			add("", signature[i].Semantic, signature[i].Pos)
		}
	}
	addRoot("", s.RootSignature)
	for i := range s.Functions {
		f := &s.Functions[i]
		add(f.Name, f.MangledName, f.Pos)
		addNames(f.Name, f.Resources...)
		addNames(f.Name, f.Dependencies...)
	}
	for i := range s.Subobjects {
		o := &s.Subobjects[i]
		add(o.Name, o.Subobject, o.Pos)
		addNames("", o.AnyHit, o.ClosestHit, o.Intersection)
		addNames("", o.Exports...)
		addRoot(o.Name, o.RootSignature)
	}
	for i := range s.Types {
		for _, use := range s.Types[i].Uses {
			add("", "", use)
		}
	}
	for i := range s.SpecConstants {
		add("", s.SpecConstants[i].Name, s.SpecConstants[i].Pos)
	}
	for _, op := range s.Ops {
		addNames("", op.Function)
	}
	return text
}

// A treeSize measures members written out in full: each with its whole path, the
// name of its struct and its file. The numbers stop growing just past their limits.
type treeSize struct {
	fields, text int64
	depth        int
}

// add counts the members of inner, as those of something with a name.
func (t *treeSize) add(name string, pos Position, inner treeSize) {
	t.fields = min(t.fields+inner.fields, MaxPrintedFields+1)
	t.text = min(t.text+inner.text+int64(len(name))*(1+inner.fields)+int64(len(pos.File)), MaxPrintedText+1)
	t.depth = max(t.depth, inner.depth)
}

func (t treeSize) check(name string) error {
	switch {
	case t.depth > MaxTypeDepth:
		return errTooDeep(name)
	case t.fields > MaxPrintedFields:
		return errorOf(ErrLimit, "with %.200q there are more than %d members to write out, which is the limit", name, MaxPrintedFields)
	case t.text > MaxPrintedText:
		return errorOf(ErrLimit, "there are more than %d MB of names to write out, which is the limit", MaxPrintedText>>20)
	}
	return nil
}

func errTooDeep(name string) error {
	return errorOf(ErrLimit, "%.200q nests structs more than %d deep, which is the limit", name, MaxTypeDepth)
}

type treeSizes map[*Struct]treeSize

// ofStruct measures s, which is inside level other structs.
func (m treeSizes) ofStruct(s *Struct, level int) treeSize {
	if s == nil {
		return treeSize{}
	}
	size, seen := m[s]
	if !seen {
		size = treeSize{depth: MaxTypeDepth + 1} // stands if s is too deep or contains itself
		m[s] = size
		if level < MaxTypeDepth {
			size = m.ofFields(s.Fields, level+1)
			size.depth++
			size.text += int64(len(s.Name)) * int64(1+len(s.Fields))
			m[s] = size
		}
	}
	return size
}

func (m treeSizes) ofFields(fields []Field, level int) (size treeSize) {
	for i := range fields {
		size.fields++
		size.add(fields[i].Name, fields[i].Pos, m.ofStruct(fields[i].Type.Struct, level))
	}
	return size
}
