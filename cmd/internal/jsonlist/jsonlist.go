// Package jsonlist measures the lists in JSON before it is decoded. An item of two bytes
// may take hundreds once decoded, even if it is of the wrong type.
package jsonlist

import (
	"bytes"
	"slices"
)

// maxDepth is that past which encoding/json decodes nothing.
const maxDepth = 10_000

// A Size is that of the lists in a text. An empty list counts as one item.
type Size struct {
	Items   int // of all lists
	Keyed   int // those of them in the lists under the keys given to [Measure]
	Longest int // the items of one list
	Depth   int // of lists within lists, with or without objects between them
}

// Measure scans text. The result means little if encoding/json refuses its syntax.
func Measure(text []byte, keys ...string) (size Size) {
	type bracket struct {
		items int // zero for an object
		keyed bool
	}
	var open []bracket
	var key []byte // the latest string
	depth := 0
	for i := 0; i < len(text) && len(open) <= maxDepth; i++ {
		switch c, last := text[i], len(open)-1; {
		case c == '"':
			start := i + 1
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			key = text[start:min(i, len(text))]
			continue
		case c == '[':
			depth++
			open = append(open, bracket{keyed: slices.ContainsFunc(keys, func(k string) bool { return bytes.Equal(key, []byte(k)) })})
		case c == '{':
			open = append(open, bracket{})
			continue
		case last >= 0 && (c == ']' || c == '}'):
			depth, open = depth-min(open[last].items, 1), open[:last]
			continue
		case last < 0 || c != ',' || open[last].items == 0:
			continue
		}
		list := &open[len(open)-1] // An item of it starts here.
		list.items++
		size.Items, size.Longest, size.Depth = size.Items+1, max(size.Longest, list.items), max(size.Depth, depth)
		if list.keyed {
			size.Keyed++
		}
	}
	return size
}
