package sema

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
)

// A register is the annotation of that name.
type register struct {
	pos     pp.Pos
	profile pp.Symbol
	letter  byte // in lower case; 0 if only a space is given
	number  uint32
	space   abi.Space // NoSpace if not given
}

// A packoffset is the annotation of that name. Its pos is zero if there is none.
type packoffset struct {
	pos    pp.Pos
	offset uint32
}

const misplacedPackoffset = "packoffset is only allowed in a cbuffer or tbuffer"

// annotate works out a declarator's semantic, registers and the like.
func (u *Unit) annotate(d *declarator) {
	if u.isVulkan() {
		d.Vulkan = u.vulkanAttributes(slices.Concat(d.decl.Attributes, d.syntax.Attributes))
	}
	if d.syntax.Annotations == nil {
		return
	}
	d.registers = u.registerLists.Make(len(d.syntax.Annotations))[:0]
	for i := range d.syntax.Annotations {
		switch a := &d.syntax.Annotations[i]; a.Kind {
		case syntax.Semantic:
			d.Semantic = u.parser.Tokens[a.Word].Sym
		case syntax.Register:
			d.registers = append(d.registers, u.register(a))
		case syntax.Packoffset:
			d.packoffset = u.packoffset(a)
		case syntax.BitWidth:
			d.bits = u.integer(a.Width, "a bitfield's width")
		}
	}
}

func (u *Unit) register(a *syntax.Annotation) register {
	r := register{pos: u.pos(a.At), space: abi.NoSpace}
	if a.Profile != 0 {
		r.profile = u.parser.Tokens[a.Profile].Sym
	}
	if a.Word != 0 {
		word := u.word(a.Word)
		r.letter = word[0] | 0x20
		if strings.IndexByte("bcistu", r.letter) < 0 {
			u.text.Error(u.pos(a.Word), source.CodeRegisterInvalid, "%q is not a register: expected b, t, u, s or c and a number", word)
			r.letter = 0
		} else if len(word) > 1 {
			r.number = u.numberAfter(a.Word, 1, source.CodeRegisterInvalid, "a register such as t0")
		}
	}
	if a.Subscript != 0 {
		w := u.text.Warn(u.pos(a.Subscript), source.CodeRegisterIgnored, "DXC ignores the subscript of a register, so this is %s", u.word(a.Word))
		w.Fix = "add the subscript to the register's number"
	}
	switch {
	case a.Space == 0:
	case bytes.HasPrefix(u.word(a.Space), []byte("space")):
		r.space = abi.Space(u.numberAfter(a.Space, len("space"), source.CodeRegisterInvalid, "a space such as space1"))
	default:
		u.text.Error(u.pos(a.Space), source.CodeRegisterInvalid, "%q is not a space such as space1", u.word(a.Space))
	}
	return r
}

// numberAfter gives the decimal number that ends a word, after a prefix of the given length.
func (u *Unit) numberAfter(at syntax.Index, prefix int, code abi.Code, what string) uint32 {
	n, err := strconv.ParseUint(string(u.word(at)[prefix:]), 10, 32)
	if err != nil {
		u.text.Error(u.pos(at), code, "%q is not %s, with a decimal number below 2^32", u.word(at), what)
	}
	return uint32(n)
}

func (u *Unit) packoffset(a *syntax.Annotation) packoffset {
	var row, component uint32
	switch word := u.word(a.Word); {
	case word[0]|0x20 != 'c':
		u.text.Error(u.pos(a.Word), source.CodePackoffset, "%q is not a row such as c0", word)
	case len(word) > 1:
		row = u.numberAfter(a.Word, 1, source.CodePackoffset, "a row such as c0")
	}
	if a.Component != 0 {
		lanes, count := vectorLanes(u.word(a.Component), 4)
		if count != 1 {
			u.text.Error(u.pos(a.Component), source.CodePackoffset, "%q is not one of the components x, y, z and w", u.word(a.Component))
		}
		component = uint32(lanes[0])
	}
	return packoffset{u.pos(a.At), rowOffset(row) + 4*component}
}

// rowOffset gives where a row starts, or an offset too large for any buffer.
func rowOffset(row uint32) uint32 { return min(row, math.MaxUint32/16-1) * 16 }

// bind gives r the last of a declarator's registers, whatever its profile, as DXC does.
func (u *Unit) bind(r *Resource, d *declarator, letters, what string) {
	u.checkRegisters(d, letters, what)
	if u.isVulkan() {
		u.bindForVulkan(r, d)
	}
	for _, reg := range d.registers {
		r.Space = reg.space
		if reg.letter != 0 {
			r.Register = abi.Register(reg.number)
			if reg.space == abi.NoSpace {
				r.Space = 0
			}
		}
	}
}

func (u *Unit) checkRegisters(d *declarator, letters, what string) {
	for i, reg := range d.registers {
		if reg.letter != 0 && letters != "" && strings.IndexByte(letters, reg.letter) < 0 {
			e := u.text.Error(reg.pos, source.CodeRegisterClass, "a %s takes a %c register, not %c%d", what, letters[0], reg.letter, reg.number)
			e.Fix = "write " + letters[:1] + " for " + string(reg.letter)
		}
		if !u.text.Spend(reg.pos, len(d.registers)) {
			return
		}
		for _, later := range d.registers[i+1:] {
			if later.profile == reg.profile && later.letter == reg.letter && later.number != reg.number {
				e := u.text.Error(reg.pos, source.CodeRegisterConflict, "conflicting registers %c%d and %c%d", reg.letter, reg.number, later.letter, later.number)
				u.text.Also(e, later.pos, "the other register is here")
				break
			}
		}
	}
}
