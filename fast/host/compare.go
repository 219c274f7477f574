package host

import (
	"cmp"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxSteps bounds the work of one check. A step looks at one member or one number.
const maxSteps = 1 << 26

// A comparer compares shader structs with host structs, each pair once.
type comparer struct {
	excludes func(name string) bool
	outcomes map[structPair]*outcome
	layouts  map[[2]*abi.HostType]bool
	labels   map[string]label
	steps    int
	// module is set while the structs are those of a SPIR-V module, which has one
	// integer, named as the first, for the bitfields that share it.
	module bool
}

type structPair struct {
	shader *abi.Struct
	host   *abi.HostType
}

func newComparer(c *Checker) *comparer {
	return &comparer{excludes: c.excludes, outcomes: map[structPair]*outcome{}, layouts: map[[2]*abi.HostType]bool{}, labels: map[string]label{}}
}

// step counts one step of work, and reports whether it is within the limit.
func (c *comparer) step() bool {
	c.steps++
	return !c.exhausted()
}

func (c *comparer) exhausted() bool { return c.steps > maxSteps }

// An outcome is how two structs compare.
type outcome struct {
	// faults has at most one error of the struct itself, and those of the structs in it.
	faults []fault
	// These count the members that are not padding, and those with a name in common.
	shaderMembers, hostMembers, shared int
	sharedLetters                      int
	sharedCompounds                    int // of the first two names in common
	resembling                         int // the pairs of members whose names are only alike
	// A class on the CPU's side has pointers or one-byte bools that the shader lacks.
	hasPointers, hasFlags bool
}

// overlap gives the percentage of all members that have a partner of the same name.
func (o *outcome) overlap() int { return 200 * o.shared / max(o.shaderMembers+o.hostMembers, 1) }

// distinctive reports whether the names in common say more than x, y and z would.
func (o *outcome) distinctive() bool { return o.sharedLetters >= 8 }

// A structCheck is the comparison of one shader struct with one host struct.
type structCheck struct {
	*comparer
	outcome
	name    string
	host    *abi.HostType
	fields  []*field
	members []*member
	// failed is set once the struct has an error, or a member whose own error has
	// changed its size. Any difference after that may only be a consequence.
	failed bool
}

func (c *comparer) compare(name string, s *abi.Struct, h *abi.HostType) *outcome {
	if known := c.outcomes[structPair{s, h}]; known != nil {
		return known
	}
	k := &structCheck{comparer: c, name: name, host: h}
	k.fields, k.members = c.pairMembers(s, h)
	k.count()
	k.checkFields()
	c.outcomes[structPair{s, h}] = new(k.outcome)
	return &k.outcome
}

func (k *structCheck) count() {
	for _, f := range k.fields {
		if f.padding {
			continue
		}
		k.shaderMembers++
		if f.guessed {
			k.resembling++
		} else if f.partner != nil {
			k.shared++
			k.sharedLetters += len(f.loose)
			if k.shared <= 2 && isCompound(f.name) {
				k.sharedCompounds++
			}
		}
	}
	var end uint64 // of the members counted so far; the other members of a union do not count
	for _, m := range k.members {
		if m.partner != nil {
			end = max(end, m.end())
		}
	}
	previous := uint64(0)
	for _, m := range k.members {
		alternative := m.partner == nil && (m.offset < previous || m.offset < end && k.overlapsPaired(m))
		if !m.padding && !alternative {
			k.hostMembers++
			previous = max(previous, m.end())
		}
		k.hasPointers = k.hasPointers || m.partner == nil && k.containsPointer(m.typ)
		k.hasFlags = k.hasFlags || m.partner == nil && m.typ.Kind == abi.HostBool && !m.padding && !k.mayBeRenamed(m)
	}
}

// mayBeRenamed reports whether the shader has a member without a partner at m's offset.
func (k *structCheck) mayBeRenamed(m *member) bool {
	return slices.ContainsFunc(k.fields, func(f *field) bool { return k.step() && f.partner == nil && f.offset == m.offset })
}

func (k *structCheck) overlapsPaired(m *member) bool {
	return slices.ContainsFunc(k.members, func(other *member) bool {
		return k.step() && other.partner != nil && other.offset < m.end() && m.offset < other.end()
	})
}

func (c *comparer) containsPointer(t *abi.HostType) bool {
	if t.Element != nil {
		return c.containsPointer(t.Element)
	}
	return t.Kind == abi.HostPointer || t.Kind == abi.HostUnknown ||
		slices.ContainsFunc(t.Members, func(m abi.HostMember) bool { return c.step() && c.containsPointer(m.Type) })
}

// checkFields looks at each of the shader's members in turn.
func (k *structCheck) checkFields() {
	// Nobody reads padding, so a difference in it only matters if it moves the next
	// member, or if the shader's buffer outgrows the host's struct.
	var padding *fault
	var paddingEnd uint64
	for _, f := range k.fields {
		if !k.step() {
			return
		}
		if f.padding {
			if padding == nil && f.partner != nil {
				padding, paddingEnd = k.paddingFault(f), f.end()
			}
			continue
		}
		found := k.checkField(f)
		if found != nil && found.code == CodeOffset && padding != nil && padding.inArray {
			found = padding
		}
		k.report(found)
		padding = nil
	}
	if padding != nil && paddingEnd > roundUp(k.host.Size, rowSize) {
		k.report(padding)
	}
}

// report adds a fault of the struct itself, unless it may follow from an earlier one.
func (k *structCheck) report(f *fault) {
	if f == nil || k.failed {
		return
	}
	k.failed = f.isError()
	if f.isError() { // It takes the place of the struct's warnings.
		k.faults = slices.DeleteFunc(k.faults, func(old fault) bool { return !old.inner })
	}
	if !slices.ContainsFunc(k.faults, func(old fault) bool { return !old.inner && old.code == f.code }) {
		k.faults = append(k.faults, *f)
	}
}

func (k *structCheck) paddingFault(f *field) *fault {
	var found *fault
	switch m := f.partner; {
	case m.offset != f.offset:
		found = k.offsetFault(f, m)
	case len(f.typ.Dims) > 0 && f.typ.Struct == nil && m.typ.Size < uint64(f.typ.Size):
		found = k.checkArray(f, m)
	}
	if found != nil && len(f.typ.Dims) > 0 {
		found.inArray, found.fix = true, k.paddingArrayFix(f, f.partner)
	}
	return found
}

func (k *structCheck) checkField(f *field) *fault {
	m := f.partner
	switch {
	case m == nil:
		return k.checkUnpaired(f)
	case f.width != 0 || m.width != 0:
		return k.checkBitfield(f, m)
	case m.offset != f.offset:
		misplaced, failed := k.misplacedFault(f, m), k.failed
		k.checkValue(f, m) // for the faults within a struct, which do not depend on where it is
		k.failed = failed
		return misplaced
	}
	return k.checkValue(f, m)
}

// misplacedFault explains why a member is not at the shader's offset.
func (k *structCheck) misplacedFault(f *field, m *member) *fault {
	if k.failed {
		return nil
	}
	for _, earlier := range k.members {
		other := earlier.partner
		if earlier.offset < m.offset && other != nil && other.offset > f.offset && !other.padding {
			return k.orderFault(f, other)
		}
	}
	return k.offsetFault(f, m)
}

func (k *structCheck) checkBitfield(f *field, m *member) *fault {
	shaderBits, hostBits := cmp.Or(uint64(f.width), 8*uint64(f.typ.Size)), cmp.Or(uint64(m.width), 8*m.typ.Size)
	shaderBit, hostBit := 8*f.offset+uint64(f.bit), 8*m.offset+uint64(m.bit)
	switch {
	case shaderBit == hostBit && shaderBits == hostBits && isInteger(m.typ.Kind) != isFloat(f.typ.Scalar):
		return nil
	case k.module && m.bit == 0 && m.typ.Size == uint64(f.typ.Size) && f.typ.Struct == nil && !isFloat(f.typ.Scalar):
		if f.offset == m.offset {
			return nil
		}
		return k.misplacedFault(f, m)
	case f.bit == 0 && m.bit == 0 && f.offset != m.offset && shaderBits == hostBits:
		return k.misplacedFault(f, m)
	}
	return k.bitfieldFault(f, m)
}

// checkUnpaired looks at what the host has in the bytes of a member for which it has
// no name. That may be the same member under another name, or the rest of a vector.
func (k *structCheck) checkUnpaired(f *field) *fault {
	var region []*member
	var renamed *member
	for _, m := range k.members {
		inPlace := m.partner == nil || m.partner.offset == m.offset
		if k.step() && inPlace && !m.padding && m.offset < f.end() && f.offset < max(m.end(), m.offset+1) {
			region = append(region, m)
			if m.partner == nil && m.offset == f.offset && renamed == nil {
				renamed = m
			}
		}
	}
	if f.width != 0 {
		return k.checkUnpairedBitfield(f, region)
	}
	if renamed != nil && f.typ.Struct != nil && renamed.typ.Size >= uint64(f.typ.Size)/2 && k.sharesNames(f, renamed) {
		return k.checkValue(f, renamed)
	}
	switch found := k.probe(region, &f.typ, f.offset, anyWidth); {
	case found.verdict == holdsUnknown:
		return k.uncheckedFault(f, region[0], found.leaf)
	case found.verdict >= holdsOtherSign:
		return nil
	}
	if m := k.likelyPartner(f); m != nil && m.offset != f.offset {
		return k.offsetFault(f, m)
	} else if m != nil {
		return cmp.Or(k.checkValue(f, m), k.missingFault(f))
	}
	return k.missingFault(f)
}

// checkUnpairedBitfield accepts a plain integer that the host packs by hand, or a
// bitfield with the same bits.
func (k *structCheck) checkUnpairedBitfield(f *field, region []*member) *fault {
	first := 8*f.offset + uint64(f.bit)
	for _, l := range k.leavesAt(region, first/8) {
		whole := l.width == 0 && 8*l.start <= first && first+uint64(f.width) <= 8*(l.start+l.typ.Size)
		if (isInteger(l.typ.Kind) || isRawStorage(l.typ)) && (whole || l.width == f.width && 8*l.start+uint64(l.bit) == first && !l.paired) {
			return nil
		}
	}
	return k.missingFault(f)
}

// sharesNames reports whether the structs in two members have member names in common.
func (k *structCheck) sharesNames(f *field, m *member) bool {
	h := m.typ
	for h.Element != nil {
		h = h.Element
	}
	return h.Kind == abi.HostStruct && k.compare(cmp.Or(f.typ.Struct.Name, f.name), f.typ.Struct, h).shared > 0
}

// likelyPartner gives the host's member that stands where f does in the order of
// members, if both sides have equally many without a partner before and after it.
func (k *structCheck) likelyPartner(f *field) *member {
	if k.failed {
		return nil
	}
	fields := slices.DeleteFunc(slices.Clone(k.fields), func(f *field) bool { return f.padding })
	members := slices.DeleteFunc(slices.Clone(k.members), func(m *member) bool { return m.padding })
	i := slices.Index(fields, f)
	if len(fields) != len(members) || members[i].partner != nil {
		return nil
	}
	return members[i]
}

// checkInner compares a struct that is a member of this one, or the element of such
// an array, and reports whether it is free of errors.
func (k *structCheck) checkInner(f *field, m *member, h *abi.HostType) bool {
	s := f.typ.Struct
	if k.excludes(s.Name) || k.excludes(h.Name) {
		return true
	}
	faults := k.compare(cmp.Or(s.Name, k.name+"."+f.name), s, h).faults
	for _, inner := range faults {
		same := func(old fault) bool { return old.message == inner.message && old.shaderPos == inner.shaderPos }
		if k.step() && !slices.ContainsFunc(k.faults, same) {
			inner.inner = true
			inner.shaderOffset += f.offset
			inner.hostOffset += m.offset
			k.faults = append(k.faults, inner)
		}
	}
	agrees := !slices.ContainsFunc(faults, fault.isError)
	k.failed = k.failed || !agrees && h.Size != uint64(s.Size)
	return agrees
}

// sameLayout reports whether two host types have the same members in the same places.
func (c *comparer) sameLayout(a, b *abi.HostType) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	same, known := c.layouts[[2]*abi.HostType{a, b}]
	if !known {
		same = a.Kind == b.Kind && a.Size == b.Size && c.sameLayout(a.Element, b.Element) &&
			slices.EqualFunc(a.Members, b.Members, func(x, y abi.HostMember) bool {
				return c.step() && x.Name == y.Name && x.Offset == y.Offset && x.BitOffset == y.BitOffset && x.BitWidth == y.BitWidth && c.sameLayout(x.Type, y.Type)
			})
		if c.step() && (same || len(a.Members) == len(b.Members)) {
			c.layouts[[2]*abi.HostType{a, b}] = same
		}
	}
	return same
}
