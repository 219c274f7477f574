package bindtable

import (
	"bytes"
	"math"
)

// A cursor is the unread rest of one line of LLVM text.
type cursor []byte

func (c *cursor) skipSpaces() { *c = bytes.TrimLeft(*c, " \t\r\n") }

// take reads the tokens in turn, each after any spaces, and reports whether all were there.
func (c *cursor) take(tokens ...string) bool {
	for _, token := range tokens {
		c.skipSpaces()
		if len(*c) < len(token) || string((*c)[:len(token)]) != token {
			return false
		}
		*c = (*c)[len(token):]
	}
	return true
}

// atEnd reports whether no more than a comment is left.
func (c *cursor) atEnd() bool { return c.take(";") || len(*c) == 0 }

func (c *cursor) digits() (uint32, bool) {
	n := 0
	for n < len(*c) && (*c)[n]-'0' <= 9 {
		n++
	}
	value, ok := parseDigits((*c)[:n], 10)
	*c = (*c)[n:]
	return uint32(value), ok && value <= math.MaxUint32
}

// reference reads "!12".
func (c *cursor) reference() (id uint32, ok bool) {
	if !c.take("!") {
		return 0, false
	}
	return c.digits()
}

// nodeDefinition reads "!12 =".
func (c *cursor) nodeDefinition() (id uint32, ok bool) {
	id, ok = c.reference()
	return id, ok && c.take("=")
}

// operand reads ", i32 -1", signed or not.
func (c *cursor) operand() (uint32, bool) {
	if !c.take(",", "i32 ") {
		return 0, false
	}
	if c.take("-") {
		value, ok := c.digits()
		return -value, ok && value <= -math.MinInt32
	}
	return c.digits()
}

// isNodeList reports whether the rest is like "!{!0, !1}".
func (c cursor) isNodeList() bool {
	if !c.take("!{") {
		return false
	}
	if c.take("}") {
		return c.atEnd()
	}
	for {
		if _, ok := c.reference(); !ok {
			return false
		}
		if !c.take(",") {
			return c.take("}") && c.atEnd()
		}
	}
}

// appendUnescaped is the inverse of llvmtext.AppendEscaped. As in LLVM, two
// backslashes are one, and a backslash that starts no escape stands for itself.
func appendUnescaped(dst, text []byte) []byte {
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch rest := text[i+1:]; {
		case c != '\\':
		case len(rest) >= 1 && rest[0] == '\\':
			i++
		case len(rest) >= 2:
			if value, ok := parseDigits(rest[:2], 16); ok {
				c = byte(value)
				i += 2
			}
		}
		dst = append(dst, c)
	}
	return dst
}
