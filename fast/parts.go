package fast

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/container"
	"github.com/dxabi/dxabi/fast/internal/dxil"
)

// A part is the result of looking for a container part by its tag.
type part struct {
	tag   abi.FourCC
	data  []byte
	found bool
}

// find gives the part for the first of the tags that f has.
func find(f *container.File, tags ...string) part {
	for _, tag := range tags {
		if data, found := f.Find(tag); found {
			return part{abi.FourCC{tag[0], tag[1], tag[2], tag[3]}, data, true}
		}
	}
	return part{}
}

// findModule picks the DXIL module that says most about names and layouts, as DXC
// does. FXC and early releases of DXC keep mere statistics in STAT.
func findModule(f *container.File) part {
	if stat := find(f, "STAT"); stat.found && dxil.IsProgram(stat.data) {
		return stat
	}
	return find(f, "ILDB", "DXIL")
}

// originOf tells from its parts what wrote f.
func originOf(f *container.File) (abi.Origin, error) {
	switch {
	case find(f, "PSV0", "RDAT").found, findModule(f).found:
		return abi.OriginDXIL, nil
	case find(f, "SHEX", "SHDR", "RDEF", "ISGN", "OSGN", "OSG5", "PCSG", "ISG1", "OSG1", "PSG1").found:
		return abi.OriginDXBC, nil
	case find(f, "RTS0").found:
		return abi.OriginRootSignature, nil
	}
	err := &abi.FormatError{Fault: abi.FaultUnsupported, Detail: "the container holds neither a shader nor a root signature"}
	switch {
	case find(f, "FX10").found:
		err.Detail = "an effect, not a shader: compile each entry point by itself"
	case find(f, "LIBF", "LIBH").found:
		err.Detail = "a library for Direct3D 11's linker, not a shader"
	}
	return abi.OriginNone, err
}
