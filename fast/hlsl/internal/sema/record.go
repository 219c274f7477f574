package sema

import (
	"math"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

func (u *Unit) newRecord(in *scope, name string, pos pp.Pos) *types.Type {
	s := u.newScope(recordScope, in, name)
	s.record = u.Types.New(types.KindStruct, types.Record{Name: name, Pos: pos, Scope: s.id})
	return s.record
}

// record checks what starts with struct, class or interface. If it stands alone, a
// mere name declares the struct, as it does anywhere if there is no such type yet.
func (u *Unit) record(r *syntax.Record, alone bool) *types.Type {
	var t *types.Type
	switch n := r.Name; {
	case n == nil:
		t = u.newRecord(u.scope, "", u.pos(r.At))
	case n.Qualifier == nil && !n.Global && !n.HasArgs && (r.Defined || alone || u.find(n, typesOnly).sym == nil):
		t = u.declareRecord(n, r.Defined)
	case n.Qualifier == nil && !n.Global && !n.HasArgs && u.scope.kind == namespaceScope && !u.isType(n):
		t = u.declareRecord(n, false) // as in "typedef struct S S"
	default:
		t = u.typeNamed(n).Type
		if t.Kind != types.KindStruct || t.Record.Complete {
			return t
		}
	}
	if r.Defined {
		u.define(t, r)
	}
	return t
}

func (u *Unit) isType(n *syntax.Name) bool {
	sym, _ := u.lookup(n.Sym, n.At, typesOnly)
	return sym != nil
}

// declareRecord declares a struct's name, unless it has been declared before.
func (u *Unit) declareRecord(n *syntax.Name, defined bool) *types.Type {
	for old := u.own(u.scope, n.Sym); old != nil && u.scope.kind != functionScope && u.spend(n.At, 1); old = old.next {
		if old.kind != typeSymbol || old.Kind != types.KindStruct || old.Type == u.scope.record {
			continue
		}
		if !old.Record.Complete || !defined {
			return old.Type
		}
		u.redefined(n.Sym, u.pos(n.At), old.Record.Pos)
		break
	}
	t := u.newRecord(u.scope, u.qualify(u.scope, n.Sym), u.pos(n.At))
	u.declare(symbol{kind: typeSymbol, name: n.Sym, at: n.At, Declared: types.Declared{Type: t}})
	return t
}

// define checks the bases and members of a struct.
func (u *Unit) define(t *types.Type, r *syntax.Record) {
	s := u.scopes[t.Record.Scope]
	if s.defining || !u.enter(r.At) {
		return
	}
	defer u.text.Leave()
	t.Record.Interface, t.Record.Class, s.defining = r.Interface, r.Class, true
	_, t.Record.RayPayload = u.attributeNamed(r.Attributes, "raypayload")
	_, t.Record.TrackSharing = u.attributeNamed(r.Attributes, "NodeTrackRWInputSharing")
	outer, buffer, first := u.scope, u.buffer, u.firstField
	u.scope, u.buffer, u.firstField = s, nil, u.fields.Mark()
	for _, base := range r.Bases {
		u.baseClass(base)
	}
	u.declarationList(r.Members)
	if !t.Record.Finish(u.fields.Finish(u.firstField)) {
		u.text.Halt(u.pos(r.At), "structs nest more than %d deep, which is the limit", abi.MaxTypeDepth)
	}
	u.scope, u.buffer, u.firstField = outer, buffer, first
}

func (u *Unit) baseClass(n *syntax.Name) {
	pos, dependencies := u.pos(n.At), u.dependencies
	t := u.sized(u.typeNamed(n).Type, pos)
	switch {
	case t.Kind == types.KindStruct:
		u.scope.also = append(u.scope.also, u.scopeOf(t))
		if t.Record.Interface {
			return
		}
		if u.dependencies != dependencies {
			u.scope.dependentBase = u.scopeOf(t)
		}
	case t.Kind != types.KindUnknown:
		t = u.faulty(pos, source.CodeInvalidType, "a base must be a struct or class, not %s", t.AppendName(nil))
		fallthrough
	default:
		u.incomplete = true
	}
	u.fields.Push(types.Field{Declared: types.Declared{Type: t}, Pos: pos, Base: true})
}

// field adds a member to the struct being defined.
func (u *Unit) field(d *declarator) {
	f := d.Field
	f.Type = u.sized(f.Type, f.Pos)
	switch {
	case len(d.registers) > 0:
		f.Type = u.faulty(d.registers[0].pos, source.CodeRegisterInvalid, "a member of a struct cannot have a register")
	case d.packoffset.pos != 0:
		f.Type = u.faulty(d.packoffset.pos, source.CodePackoffset, misplacedPackoffset)
	case isUnsized(f.Type):
		u.text.Error(f.Pos, source.CodeInvalidType, "an array that is a member of a struct must have a size")
	case d.bits == nil:
	case d.bits.Kind != types.KindValue:
		f.Type = u.sized(d.bits, f.Pos)
	case u.opts.Version < 2021:
		f.Type = u.faulty(f.Pos, source.CodeInvalidType, "bitfields need HLSL 2021")
	default:
		f.Bitfield, f.Bits = true, uint32(min(uint64(d.bits.Length), math.MaxUint32))
	}
	if d.Name != 0 {
		index := int32(u.fields.Mark() - u.firstField)
		u.declare(symbol{kind: fieldSymbol, name: d.Name, at: d.syntax.Name.At, Declared: f.Declared, scope: u.scope, index: index})
	} else if f.Kind == types.KindStruct { // anonymous, so its members are found as a base's are
		u.scope.also = append(u.scope.also, u.scopeOf(f.Type))
	}
	u.fields.Push(f)
}

func (u *Unit) enum(e *syntax.Enum) *types.Type {
	var full string
	if e.Name != 0 {
		full = u.qualify(u.scope, e.Name)
	}
	s := u.newScope(recordScope, u.scope, full)
	r := types.Record{Name: full, Pos: u.pos(e.At), Scope: s.id, Complete: true, Unsigned: !e.Scoped && e.Underlying == nil}
	underlying := types.Int
	if e.Underlying != nil {
		switch t := u.typeOf(e.Underlying); {
		case t.Kind == types.KindScalar && !t.Scalar.IsFloat():
			underlying = t.Scalar
		case t.Fault() != 0:
			r.Fault = t.Fault()
		default:
			r.Fault = u.faulty(r.Pos, source.CodeInvalidType, "an enum's underlying type must be an integer").Fault()
		}
	}
	s.record = u.Types.NewEnum(underlying, r)
	if old := u.own(u.scope, e.Name); old != nil && old.kind == typeSymbol && old.Kind == types.KindEnum && u.scope.kind != functionScope {
		s = u.scopes[old.Record.Scope] // declared ahead
	} else {
		u.declare(symbol{kind: typeSymbol, name: e.Name, at: e.At, Declared: types.Declared{Type: s.record}})
	}
	if e.Defined {
		u.enumerators(s, e)
	}
	return s.record
}

func (u *Unit) enumerators(s *scope, e *syntax.Enum) {
	outer, t := u.scope, s.record
	values := u.enumeratorLists.Make(len(e.Values))
	next := u.Types.Value(0)
	for i, one := range e.Values {
		if one.Value != nil {
			u.scope = s
			next = u.integer(one.Value, "an enumerator's value")
			u.scope = outer
		}
		sym := symbol{kind: constantSymbol, name: u.parser.Tokens[one.Start].Sym, at: one.Start, Declared: types.Declared{Type: next}}
		if next.Kind == types.KindValue {
			sym.Type, sym.value = t, types.Integer(t.Scalar, next.Length)
			t.Record.Unsigned = t.Record.Unsigned && next.Length >= 0
			next = u.Types.Value(next.Length + 1)
		}
		values[i] = Enumerator{sym.name, u.pos(one.Start), sym.value}
		u.add(s, sym)
		if !e.Scoped {
			u.declare(sym)
		}
	}
	if outer.isShared() {
		u.Enums = append(u.Enums, Enum{t, outer.name, e.Scoped, values})
	}
}
