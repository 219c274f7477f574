package bitcode

import "github.com/dxabi/dxabi/fast/abi"

// An encoding is how one operand is stored. The values but literal's are the file's.
type encoding uint8

const (
	encodingLiteral encoding = iota
	encodingFixed
	encodingVBR
	encodingArray
	encodingChar6
	encodingBlob
)

type format struct {
	encoding encoding
	value    uint64 // a literal, or a width
}

// An abbreviation is a record's code and other scalars, then perhaps an array.
type abbreviation struct {
	scalars []format
	element *format
}

// define reads a definition, and gives list with it added.
func (c *cursor) define(list []abbreviation) []abbreviation {
	count := c.vbr(5)
	if count == 0 {
		c.Fail(abi.FaultCorrupt, c.entry, "an abbreviation has no operands")
	}
	if count > abi.MaxAbbreviationOperands {
		c.Fail(abi.FaultLimit, c.entry, "an abbreviation has more than %d operands", abi.MaxAbbreviationOperands)
	}
	var a abbreviation
	for i := uint64(0); i < count && a.element == nil && !c.Failed(); i++ {
		f := c.format()
		if f.encoding != encodingArray {
			a.scalars = append(a.scalars, f)
			continue
		}
		if i == 0 || i != count-2 {
			c.Fail(abi.FaultCorrupt, c.entry, "an abbreviation has an array out of place")
		}
		element := c.format()
		if element.encoding == encodingLiteral || element.encoding == encodingArray {
			c.Fail(abi.FaultCorrupt, c.entry, "an abbreviation has an array whose elements take no room")
		}
		a.element = &element
	}
	if len(list) == abi.MaxBlockAbbreviations {
		c.Fail(abi.FaultLimit, c.entry, "a block has more than %d abbreviations", abi.MaxBlockAbbreviations)
	}
	c.definitions++
	if c.definitions > abi.MaxBitcodeAbbreviations {
		c.Fail(abi.FaultLimit, c.entry, "the module has more than %d abbreviations", abi.MaxBitcodeAbbreviations)
	}
	return append(list, a)
}

func (c *cursor) format() format {
	if c.fixed(1) == 1 {
		return format{encodingLiteral, c.vbr(8)}
	}
	f := format{encoding: encoding(c.fixed(3))}
	switch f.encoding {
	case encodingFixed, encodingVBR:
		f.value = c.vbr(5)
		if f.value == 0 {
			return format{encodingLiteral, 0}
		}
		if f.value > 32 || f == (format{encodingVBR, 1}) {
			c.Fail(abi.FaultCorrupt, c.entry, "an abbreviation has an operand %d bits wide", f.value)
		}
	case encodingArray, encodingChar6:
	case encodingBlob:
		c.Fail(abi.FaultUnsupported, c.entry, "an abbreviation has a blob, which DXIL does not use")
	default:
		c.Fail(abi.FaultCorrupt, c.entry, "an abbreviation has the unknown encoding %d", f.encoding)
	}
	return f
}

func (c *cursor) operand(f format) uint64 {
	switch f.encoding {
	case encodingFixed:
		return c.fixed(f.value)
	case encodingVBR:
		return c.vbr(f.value)
	case encodingChar6:
		return uint64("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[c.fixed(6)])
	}
	return f.value
}

// record reads a record whose ID, 3 or more, has been read.
func (c *cursor) record(id uint64, defined []abbreviation) record {
	vbr6 := format{encodingVBR, 6}
	a := abbreviation{[]format{vbr6}, &vbr6} // which is what ID 3 amounts to
	if id >= 4+uint64(len(defined)) {
		c.Fail(abi.FaultCorrupt, c.entry, "abbreviation %d is not defined", id)
	} else if id >= 4 {
		a = defined[id-4]
	}
	r := record{pos: c.entry, code: c.operand(a.scalars[0])}
	for _, f := range a.scalars[1:] {
		r.operands = append(r.operands, c.operand(f))
	}
	if a.element != nil {
		for n := c.vbr(6); n > 0 && !c.Failed(); n-- {
			r.operands = append(r.operands, c.operand(*a.element))
		}
	}
	return r
}
