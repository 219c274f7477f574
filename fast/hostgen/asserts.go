package hostgen

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/internal/shape"
)

// leftOut as the host's name for a type or member leaves out its assertions.
const leftOut = "-"

// An assertsPrinter writes assertions about the host's own C++ structs.
type assertsPrinter struct {
	cppPrinter
	hosts  map[*record]string // the host's type for each record, or leftOut
	unused map[string]string  // of Options.Names
}

func printAsserts(p *plan) ([]byte, error) {
	c := assertsPrinter{cppPrinter{code: code{plan: p, sheet: sheet{helpers: true}}}, map[*record]string{}, maps.Clone(p.Names)}
	for _, name := range slices.Sorted(maps.Keys(p.Names)) {
		if !isOneLine(p.Names[name]) {
			return nil, fmt.Errorf("%w: %q cannot be the host's name for %q", ErrOptions, p.Names[name], name)
		}
	}
	for _, r := range slices.Backward(p.records) { // owners first
		c.hosts[r] = c.hostType(r)
	}
	asserted := slices.DeleteFunc(slices.Clone(p.records), func(r *record) bool { return c.hosts[r] == leftOut })
	if len(asserted) == 0 {
		p.fail(CodeNothing, abi.Position{}, "nothing to assert: the input has no struct that is not left out")
		return nil, p.diagnostics
	}
	c.preamble("array", "cstddef", "cstdint", "type_traits")
	c.paragraph("%s", cppHolds)
	c.paragraph("#ifdef __GNUC__ // offsetof is right for derived structs too\n#pragma GCC diagnostic push\n" +
		"#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"\n#endif")
	c.inNamespace(func() {
		for _, r := range asserted {
			c.assertStruct(r)
		}
	})
	c.paragraph("#ifdef __GNUC__\n#pragma GCC diagnostic pop\n#endif")
	if len(c.unused) > 0 {
		return nil, fmt.Errorf("%w: no asserted type or member is called %q", ErrOptions, slices.Min(slices.Collect(maps.Keys(c.unused))))
	}
	return c.text.Bytes(), nil
}

// given looks up the host's name for r, followed by suffix. The name that gen
// would give r goes before HLSL's, which several records may share.
func (c *assertsPrinter) given(r *record, suffix string) (host string, ok bool) {
	for _, name := range []string{r.hlsl + suffix, r.typ.name + suffix} {
		if found, has := c.Names[name]; has {
			host, ok = found, true
			delete(c.unused, name)
		}
	}
	return host, ok
}

func (c *assertsPrinter) hostType(r *record) string {
	if c.unasserted[r] {
		maps.DeleteFunc(c.unused, func(name, _ string) bool { return r.isNamedBy(name) })
		return leftOut
	}
	if r.variant { // one host struct cannot have two layouts
		delete(c.unused, r.typ.name)
		return cmp.Or(c.Names[r.typ.name], r.typ.name)
	}
	host, ok := c.given(r, "")
	switch {
	case ok:
		return host
	case r.role >= roleElement:
		return leftOut
	case r.hlsl == "" && r.owner != nil:
		owner, member := c.hosts[r.owner], c.hostMember(r.owner, r.ownerMember)
		if owner == leftOut || member == leftOut {
			return leftOut
		}
		return fmt.Sprintf("std::remove_all_extents<decltype(%s::%s)>::type", owner, member)
	case r.role <= roleBlock && isQualifiedName(r.hlsl):
		return r.hlsl
	}
	return r.typ.name
}

func isQualifiedName(name string) bool {
	return len(name) <= maxName && !slices.ContainsFunc(strings.Split(name, "::"), func(part string) bool { return !isIdentifier(part) })
}

func (c *assertsPrinter) hostMember(r *record, name string) string {
	if host, ok := c.given(r, "."+name); ok {
		return host
	}
	if c.Naming != "" {
		return namingRule(c.Naming)(name)
	}
	return c.dialect.memberName(name)
}

func (c *assertsPrinter) assertStruct(r *record) {
	host, title := c.hosts[r], commentText(r.typ.name)
	c.paragraph("// Must match %s.", r.summary())
	if strings.ContainsAny(host, ",(") { // too much for the offsetof macro
		c.line("using Dxabi%s = %s;", r.typ.name, host)
		host = "Dxabi" + r.typ.name
	}
	if r.padsFreely() {
		// An alignas may round the size up further.
		c.line(`static_assert(sizeof(%s) >= %d && sizeof(%[1]s) < %[3]d + alignof(%[1]s), "%[4]s takes %[3]d bytes with its padding");`,
			host, r.typ.extent, roundUp(r.typ.size, shape.Row), title)
	} else {
		c.line(`static_assert(sizeof(%s) == %d, "%s takes %[2]d bytes");`, host, r.typ.size, title)
	}
	for i := range r.fields {
		switch f := &r.fields[i]; {
		case f.bitfields != nil:
			c.line("// The bitfields at offset %d cannot be asserted.", f.offset)
		case f.typ != nil:
			c.assertMember(r, host, f)
		}
	}
}

// padsFreely reports whether the host's struct for r may end anywhere in its last row.
func (r *record) padsFreely() bool {
	return r.rules == abi.RulesCBuffer && (r.role != roleStruct || r.exactSize == 0)
}

func (c *assertsPrinter) assertMember(r *record, host string, f *field) {
	m, t := f.member, f.typ
	name := c.hostMember(r, m.Name)
	if name == leftOut {
		return
	}
	title := r.typ.name + "." + commentText(m.Name)
	c.line(`static_assert(offsetof(%s, %s) == %d, "%s is at offset %[3]d");`, host, name, f.offset, title)
	if t.kind == kindUnaligned {
		t = t.elem
	}
	// A member's name may be a path, as in "camera.view".
	member := fmt.Sprintf("static_cast<%s*>(nullptr)->%s", host, name)
	if isIdentifier(name) {
		member = host + "::" + name
	}
	size, padded := "sizeof("+member+")", roundUp(t.size, shape.Row)
	var test string
	switch {
	case r.rules != abi.RulesCBuffer || padded == f.size || t.kind != kindStruct && t.kind != kindPadded && t.dims == "":
		test = fmt.Sprintf("%s == %d", size, f.size)
	case t.kind == kindPadded: // a plain array has no way to leave out the last padding
		test = fmt.Sprintf("%s == %d || (%[1]s == %[3]d && !std::is_array<decltype(%[4]s)>::value)", size, padded, f.size, member)
	default:
		test = fmt.Sprintf("%s >= %d && %[1]s <= %[3]d", size, t.extent, padded)
	}
	if trait, scalar := scalarTest(m); trait != "" {
		if strings.Contains(test, "||") {
			test = "(" + test + ")"
		}
		test += fmt.Sprintf(" && dxabi::%s<decltype(%s), %s>::value", trait, member, scalar)
	}
	c.line(`static_assert(%s, "%s is %s");`, test, title, m.describe())
}

// scalarTest gives the trait of cppHolds that the host's type for m must pass, and
// the scalar to test for. A struct has no test, nor has a 16-bit float, which hosts
// keep in integers as often as not.
func scalarTest(m member) (trait, scalar string) {
	s := storedAs(m.Type.Scalar)
	switch {
	case m.record != nil || s == abi.ScalarFloat16:
		return "", ""
	case s == abi.ScalarBool || m.Source != nil && m.Source.Enum != "" || m.Type.Scalar == abi.ScalarPackedInt8 || m.Type.Scalar == abi.ScalarPackedUint8:
		return "HoldsInteger", cppScalars.of(s)
	case m.Type.Columns != 0: // a host may well keep a uint2 in one 64-bit integer
		return "HoldsKindOf", cppScalars.of(s)
	}
	return "Holds", cppScalars.of(s)
}

const cppHolds = `#ifndef DXABI_HOLDS
#define DXABI_HOLDS
namespace dxabi {

// The type of a member, or of its innermost elements.
template <class T> struct ScalarOf { using type = T; };
template <class T> struct ScalarOf<T&> : ScalarOf<T> {};
template <class T, std::size_t N> struct ScalarOf<T[N]> : ScalarOf<T> {};
template <class T, std::size_t N> struct ScalarOf<std::array<T, N>> : ScalarOf<T> {};

// The tests of a member against the shader's scalar, Want. A class passes them all,
// since only its size can be known, and an enum passes for any integer.
template <class Member, class Want, class T = typename ScalarOf<Member>::type> struct HoldsInteger
    : std::integral_constant<bool, !std::is_floating_point<T>::value> {};

template <class Member, class Want, class T = typename ScalarOf<Member>::type> struct HoldsKindOf
    : std::integral_constant<bool, std::is_floating_point<Want>::value ? !std::is_integral<T>::value && !std::is_enum<T>::value
        : HoldsInteger<Member, Want>::value && (!std::is_integral<T>::value || std::is_signed<T>::value == std::is_signed<Want>::value)> {};

template <class Member, class Want, class T = typename ScalarOf<Member>::type> struct Holds
    : std::integral_constant<bool, HoldsKindOf<Member, Want>::value && (!std::is_scalar<T>::value || sizeof(T) == sizeof(Want))> {};

} // namespace dxabi
#endif`
