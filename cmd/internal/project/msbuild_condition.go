package project

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A truth is the result of evaluating a condition. It is not known if cause is set.
type truth struct {
	holds bool
	cause *unknown
}

// A conditionParser evaluates a Condition attribute as it reads it:
//
//	or         = and { "or" and }
//	and        = factor { "and" factor }
//	factor     = "!" factor | "(" or ")" | function "(" operand ")" | operand [ comparison operand ]
//	comparison = "==" | "!=" | "<=" | ">=" | "<" | ">"
type conditionParser struct {
	*evaluation
	at        scope
	rest      string
	depth     int
	malformed bool
}

// condition reports whether a condition holds, or else what keeps that from being known.
func (e *evaluation) condition(text string, at scope) (bool, *unknown) {
	if strings.TrimSpace(text) == "" {
		return true, nil
	}
	p := conditionParser{evaluation: e, at: at, rest: text}
	result := p.or()
	if p.malformed || strings.TrimSpace(p.rest) != "" {
		return false, &unknown{"the condition " + strings.TrimSpace(text), at.pos}
	}
	return result.holds, result.cause
}

// accept skips a token, in any letter case, if that comes next.
func (p *conditionParser) accept(token string) bool {
	p.rest = strings.TrimSpace(p.rest)
	found := len(p.rest) >= len(token) && strings.EqualFold(p.rest[:len(token)], token)
	if found {
		p.rest = p.rest[len(token):]
	}
	return found
}

func (p *conditionParser) expect(token string) { p.malformed = !p.accept(token) || p.malformed }

// combine is "or" if deciding is true, and "and" if it is false. One operand with
// the deciding value settles the result, even if the other is not known.
func combine(a, b truth, deciding bool) truth {
	if a == (truth{holds: deciding}) || b == (truth{holds: deciding}) {
		return truth{holds: deciding}
	}
	return truth{!deciding, cmp.Or(a.cause, b.cause)}
}

func (p *conditionParser) or() truth {
	result := p.and()
	for p.accept("or") {
		result = combine(result, p.and(), true)
	}
	return result
}

func (p *conditionParser) and() truth {
	result := p.factor()
	for p.accept("and") {
		result = combine(result, p.factor(), false)
	}
	return result
}

func (p *conditionParser) factor() truth {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxXMLDepth:
		p.malformed, p.rest = true, ""
		return truth{}
	case p.accept("!"):
		inner := p.factor()
		return truth{!inner.holds, inner.cause}
	case p.accept("("):
		inner := p.or()
		p.expect(")")
		return inner
	case p.accept("exists"):
		return p.pathExists(p.argument())
	case p.accept("hastrailingslash"):
		value := p.argument()
		return truth{strings.HasSuffix(value.text, "/") || strings.HasSuffix(value.text, `\`), value.unknown}
	}
	left := p.operand()
	for _, operator := range []string{"==", "!=", "<=", ">=", "<", ">"} {
		if p.accept(operator) {
			return p.compare(left, operator, p.operand())
		}
	}
	value, isBoolean := booleanOf(left.text)
	p.malformed = p.malformed || !isBoolean && left.unknown == nil
	return truth{value, left.unknown}
}

func (p *conditionParser) argument() property {
	p.expect("(")
	value := p.operand()
	p.expect(")")
	return value
}

func (p *conditionParser) pathExists(name property) truth {
	switch {
	case name.unknown != nil && isInstallFolder(name.unknown.expression):
		return truth{}
	case name.unknown != nil || strings.TrimSpace(name.text) == "":
		return truth{cause: name.unknown}
	}
	// A path in a condition is relative to the project's folder, or on an import to the folder of its own file.
	written := unescape(strings.TrimSpace(name.text))
	return truth{holds: p.exists(p.matchCase(join(p.dir, written))) || p.at.item == nil && p.exists(p.matchCase(join(path.Dir(p.at.pos.File), written)))}
}

// operand reads a string in single quotes, a reference, a word or a number.
func (p *conditionParser) operand() property {
	quoted := p.accept("'")
	end := 0
	for end < len(p.rest) {
		c := rune(p.rest[end])
		if referenceStart(p.rest[end:min(end+2, len(p.rest))]) == 0 {
			length := balancedLength(p.rest[end+1:])
			if length == 0 {
				break
			}
			end += length
		} else if quoted && c == '\'' || !quoted && !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '.' && c != '_' {
			break
		}
		end++
	}
	text := p.rest[:end]
	p.rest = p.rest[end:]
	if quoted {
		p.expect("'")
	}
	p.malformed = p.malformed || !quoted && text == ""
	if p.malformed {
		p.rest = ""
	}
	return p.expand(text, p.at)
}

func booleanOf(text string) (value, isBoolean bool) {
	i := slices.Index([]string{"true", "on", "yes", "false", "off", "no"}, strings.ToLower(strings.TrimSpace(text)))
	return i >= 0 && i < 3, i >= 0
}

func (p *conditionParser) compare(left property, operator string, right property) truth {
	if cause := cmp.Or(left.unknown, right.unknown); cause != nil {
		return truth{cause: cause}
	}
	a, errA := strconv.ParseFloat(left.text, 64)
	b, errB := strconv.ParseFloat(right.text, 64)
	numeric := errA == nil && errB == nil
	if operator == "==" || operator == "!=" {
		x, isBooleanX := booleanOf(left.text)
		y, isBooleanY := booleanOf(right.text)
		equal := strings.EqualFold(left.text, right.text) || numeric && a == b || isBooleanX && isBooleanY && x == y
		return truth{holds: equal == (operator == "==")}
	}
	p.malformed = p.malformed || !numeric
	return truth{holds: a < b && operator[0] == '<' || a > b && operator[0] == '>' || a == b && len(operator) == 2}
}
