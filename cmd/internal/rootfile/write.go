package rootfile

import (
	"fmt"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// Text formats rs with one element on each line, in a form that [Read] accepts.
// Given a macro name, it writes HLSL that defines that macro as the text.
func Text(rs *abi.RootSignature, macro string) ([]byte, error) {
	elements, err := rootsig.FormatElements(rs)
	if err != nil {
		return nil, err
	}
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

// Container gives rs as dxc -T rootsig_1_1 writes it, and as CreateRootSignature
// takes it: a signed container with one RTS0 part.
func Container(rs *abi.RootSignature) ([]byte, error) {
	blob, err := rootsig.Encode(rs)
	if err != nil {
		return nil, err
	}
	var builder container.Builder
	builder.Set("RTS0", blob)
	data, err := builder.Append(nil)
	if err != nil {
		return nil, err
	}
	return data, container.Sign(data)
}
