package rootfile

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// Text gives rs with one element to a line, as [Read] takes it back. With a macro
// name it gives HLSL that defines that.
func Text(rs *abi.RootSignature, macro string) ([]byte, error) {
	line, err := rootsig.Format(rs)
	if err != nil {
		return nil, err
	}
	elements := splitElements(line)
	var text []byte
	if rs.Version != abi.RootVersion11 || len(elements) == 0 {
		text = fmt.Appendf(text, "// version %v\n", rs.Version)
	}
	switch {
	case macro != "" && len(elements) == 0:
		return fmt.Appendf(text, "#define %s \" \"\n", macro), nil // DXC refuses an empty string in a subobject
	case macro != "":
		return fmt.Appendf(text, "#define %s \\\n    \"%s\"\n", macro, strings.Join(elements, ", \" \\\n    \"")), nil
	case len(elements) == 0:
		return text, nil
	}
	return fmt.Appendf(text, "%s\n", strings.Join(elements, ",\n")), nil
}

// splitElements cuts formatted text at the commas outside parentheses.
func splitElements(text string) (elements []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				elements, start = append(elements, strings.TrimLeft(text[start:i+1], ", ")), i+1
			}
		}
	}
	return elements
}

// Container gives rs as dxc -T rootsig_1_1 writes it, and as CreateRootSignature
// takes it: a signed container with one RTS0 part.
func Container(rs *abi.RootSignature) ([]byte, error) {
	blob, err := rootsig.Encode(rs)
	if err != nil {
		return nil, err
	}
	const digestOffset, partOffset, blobOffset = 4, 36, 44
	data := append([]byte("DXBC"), make([]byte, 16)...)
	for _, word := range [...]int{1, blobOffset + len(blob), 1, partOffset} { // version 1.0, size, parts, offset
		data = binary.LittleEndian.AppendUint32(data, uint32(word))
	}
	data = append(binary.LittleEndian.AppendUint32(append(data, "RTS0"...), uint32(len(blob))), blob...)
	var file container.File
	if err := file.Reset(data); err != nil {
		return nil, err
	}
	sum := file.Sum()
	copy(data[digestOffset:], sum[:])
	return data, nil
}
