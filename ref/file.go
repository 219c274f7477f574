package ref

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/container"
	"github.com/dxabi/dxabi/ref/internal/dxil"
)

// A file is a container whose parts are asked for by tag.
type file struct{ *container.File }

func open(data []byte) (file, error) {
	f, err := container.Parse(data)
	return file{f}, err
}

func fourCC(tag string) abi.FourCC { return abi.FourCC([]byte(tag)) }

// first gives the first of the tags that f has, or "".
func (f file) first(tags ...string) string {
	for _, tag := range tags {
		if _, found := f.Find(tag); found {
			return tag
		}
	}
	return ""
}

func (f file) has(tags ...string) bool { return f.first(tags...) != "" }

func (f file) part(tag string) []byte {
	data, _ := f.Find(tag)
	return data
}

// moduleTag names the part to take names and layouts from, in the order of DXC's
// CreateReflection. FXC and early releases of DXC keep mere statistics in STAT.
func (f file) moduleTag() string {
	if dxil.IsProgram(f.part("STAT")) {
		return "STAT"
	}
	return f.first("ILDB", "DXIL")
}

func (f file) hasModule() bool { return f.moduleTag() != "" }

func (f file) module() (dxil.Module, error) {
	return dxil.ReadModule(fourCC(f.moduleTag()), f.part(f.moduleTag()))
}

func (f file) origin() (abi.Origin, error) {
	switch {
	case f.hasModule(), f.has("PSV0", "RDAT"):
		return abi.OriginDXIL, nil
	case f.has("SHDR", "SHEX", "RDEF"), f.has("ISGN", "ISG1", "OSGN", "OSG5", "OSG1", "PCSG", "PSG1"):
		return abi.OriginDXBC, nil
	case f.has("RTS0"):
		return abi.OriginRootSignature, nil
	case f.has("FX10"):
		return abi.OriginNone, unsupported("an effect, not a shader: compile each entry point by itself")
	case f.has("LIBF", "LIBH"):
		return abi.OriginNone, unsupported("a library for Direct3D 11's linker, not a shader")
	}
	return abi.OriginNone, unsupported("the container holds neither a shader nor a root signature")
}

func unsupported(detail string) error {
	return &abi.FormatError{Fault: abi.FaultUnsupported, Detail: detail}
}
