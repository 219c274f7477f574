package abi

import (
	"encoding/json"
	"math"
	"strconv"
	"sync"
)

// A jsonWriter writes what package json would write from the struct tags, several times as
// fast (BenchmarkJSON). It knows the parts that make up most of a real shader's JSON, and
// leaves the others to that package.
type jsonWriter struct {
	text   []byte
	hasher LayoutHasher
	err    error
}

var jsonWriters = sync.Pool{New: func() any { return new(jsonWriter) }}

// key starts a member of the open object.
func (w *jsonWriter) key(name string) *jsonWriter {
	text := w.text
	if text[len(text)-1] != '{' {
		text = append(text, ',')
	}
	w.text = append(append(append(text, '"'), name...), '"', ':')
	return w
}

func (w *jsonWriter) mark(c byte) { w.text = append(w.text, c) }

func (w *jsonWriter) number(n uint32) { w.text = strconv.AppendUint(w.text, uint64(n), 10) }

func (w *jsonWriter) numberOrMinusOne(n uint32) {
	if n == math.MaxUint32 {
		w.text = append(w.text, "-1"...)
	} else {
		w.number(n)
	}
}

// word writes a string that is known to need no escape, such as the name of an enum's value.
func (w *jsonWriter) word(s string) { w.text = append(append(append(w.text, '"'), s...), '"') }

// needsNoEscape holds the bytes that package json writes as they are wherever they stand.
var needsNoEscape = func() (set [256]bool) {
	for c := ' '; c <= '~'; c++ {
		set[c] = c != '"' && c != '\\' && c != '<' && c != '>' && c != '&'
	}
	return set
}()

func (w *jsonWriter) string(s string) {
	for i := range len(s) {
		if !needsNoEscape[s[i]] {
			writeByTags(w, s)
			return
		}
	}
	w.word(s)
}

// writeByTags leaves a value to package json.
func writeByTags[T any](w *jsonWriter, value T) {
	text, err := json.Marshal(value)
	if err != nil {
		w.err = err
	}
	w.text = append(w.text, text...)
}

// The rest write a member of the open object, unless its value is zero or empty.

func (w *jsonWriter) optionalNumber(key string, n uint32) {
	if n != 0 {
		w.key(key).number(n)
	}
}

func (w *jsonWriter) optionalString(key, s string) {
	if s != "" {
		w.key(key).string(s)
	}
}

func (w *jsonWriter) optionalBool(key string, set bool) {
	if set {
		w.text = append(w.key(key).text, "true"...)
	}
}

func writeEnum[E interface {
	enum
	String() string
}](w *jsonWriter, key string, value E) {
	if value != 0 {
		w.key(key).word(value.String())
	}
}

func writeOptional[T comparable](w *jsonWriter, key string, value T) {
	if value != *new(T) {
		writeByTags(w.key(key), value)
	}
}

func writeListByTags[T any](w *jsonWriter, key string, list []T) {
	if len(list) > 0 {
		writeByTags(w.key(key), list)
	}
}

// writeObjects writes a list of objects, each of whose members are written by members.
func writeObjects[T any](w *jsonWriter, key string, list []T, members func(*jsonWriter, *T)) {
	if len(list) == 0 {
		return
	}
	w.key(key).mark('[')
	for i := range list {
		w.mark('{')
		members(w, &list[i])
		w.text = append(w.text, '}', ',')
	}
	w.text[len(w.text)-1] = ']'
}

func writeObject[T any](w *jsonWriter, key string, value *T, members func(*jsonWriter, *T)) {
	if value != nil {
		w.key(key).mark('{')
		members(w, value)
		w.mark('}')
	}
}
