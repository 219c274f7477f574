// Package rootfile reads and writes files that hold one root signature.
package rootfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// Read gives the root signature in a file: a container, the bare contents of an
// RTS0 part, or text. A text's version is that of its version comment, else the
// one given, else 1.1. Errors are [abi.Diagnostics].
func Read(name string, data []byte, version abi.RootVersion) (*abi.RootSignature, error) {
	if !container.Detect(data) && !IsBlob(data) {
		return readText(name, string(abi.DecodeText(data)), version)
	}
	rs, err := decode(data)
	if err != nil {
		return nil, abi.Diagnostics{{Code: input.CodeBadContainer, Pos: abi.Position{File: name}, Message: err.Error()}}
	}
	rs.Pos.File = name
	return rs, nil
}

func decode(data []byte) (*abi.RootSignature, error) {
	if container.Detect(data) {
		var file container.File
		if err := file.Reset(data); err != nil {
			return nil, err
		}
		blob, found := file.Find("RTS0")
		if !found {
			return nil, errors.New("the container has no root signature")
		}
		data = blob
	}
	return new(rootsig.Decoder).Decode(data)
}

// IsBlob reports whether data starts as the contents of an RTS0 part do: with a
// small version number.
func IsBlob(data []byte) bool {
	return len(data) >= 4 && data[0] > 0 && data[0] < '\t' && bytes.Equal(data[1:4], []byte{0, 0, 0})
}

var (
	macroHead      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *# *define +\w+`) })
	versionComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)^\s*// *version (1\.[012])\b`) })
	textStart      = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^ *(RootFlags|RootConstants|CBV|SRV|UAV|DescriptorTable|StaticSampler) *\(`)
	})
)

// blankLayout turns comments, white space, quotes and line continuations into
// spaces, so that the offsets in error messages stay correct.
func blankLayout(text string) string {
	out := []byte(text)
	for i := 0; i < len(text); {
		rest, n := text[i:], 0
		switch {
		case strings.HasPrefix(rest, "//"):
			n = strings.IndexAny(rest, "\r\n")
			if n < 0 {
				n = len(rest)
			}
		case strings.HasPrefix(rest, "/*"):
			body, _, closed := strings.Cut(rest[2:], "*/")
			if !closed {
				return string(out) // The parser reports the unclosed comment.
			}
			n = len(body) + len("/**/")
		case strings.IndexByte("\t\r\n\"\\", rest[0]) >= 0:
			n = 1
		default:
			i++
		}
		for ; n > 0; i, n = i+1, n-1 {
			out[i] = ' '
		}
	}
	return string(out)
}

// language replaces everything but the root signature itself by spaces: the
// layout, and the `#define NAME` that may come before it.
func language(text string) string {
	text = blankLayout(text)
	head := len(macroHead().FindString(text))
	return strings.Repeat(" ", head) + text[head:]
}

// IsText reports whether data starts as a root signature's text does, not as HLSL.
func IsText(data []byte) bool {
	const enough = 1 << 16
	start := string(abi.DecodeText(data[:min(len(data), enough)]))
	return textStart().MatchString(blankLayout(start)) ||
		versionComment().MatchString(start) && strings.TrimSpace(language(start)) == ""
}

func readText(name, text string, version abi.RootVersion) (*abi.RootSignature, error) {
	file := abi.Position{File: name}
	switch {
	case len(text) > abi.MaxRootTextSize:
		return nil, abi.Diagnostics{{Code: rootsig.CodeLimit, Pos: file, Message: fmt.Sprintf("the text is larger than %d MB, which is the limit for a root signature", abi.MaxRootTextSize>>20)}}
	case text == "" || strings.Contains(text, "\x00"):
		return nil, abi.Diagnostics{{Code: input.CodeUnreadable, Pos: file, Message: "this is not a root signature, as text or serialized"}}
	}
	if m := versionComment().FindStringSubmatch(text); m != nil {
		if err := version.UnmarshalText([]byte(m[1])); err != nil {
			return nil, err
		}
	}
	starts := lineStarts(text)
	end := len(strings.TrimRight(text, " \t\r\n"))
	locate := func(offset int) abi.Position {
		offset = min(offset, end)
		line, _ := slices.BinarySearch(starts, offset+1)
		return abi.Position{File: name, Line: int32(line), Column: int32(offset-starts[line-1]) + 1}
	}
	return rootsig.Parse(language(text), rootsig.ParseOptions{Version: version, Locate: locate})
}

// lineStarts gives the offset of each line. A line ends with LF, CRLF or a bare CR.
func lineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}
