package hlsl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// The errors of [ParseArgs], which wraps them with the argument at fault.
var (
	// ErrUnknownFlag is a flag that dxc does not have.
	ErrUnknownFlag = errors.New("unknown compiler flag")
	// ErrUnsupportedFlag is a flag that changes the interface in a way that dxabi
	// does not follow.
	ErrUnsupportedFlag = errors.New("unsupported compiler flag")
	// ErrBadArgument is a missing or wrong value, or flags that conflict.
	ErrBadArgument = errors.New("bad compiler argument")
)

// ParseArgs reads arguments as dxc does, so that a build's line can be given as it
// is, with or without "dxc" and the input file. Flags that cannot change an
// interface are ignored.
//
// An argument @NAME stands for the arguments in a response file, which readFile
// supplies: [os.ReadFile] will do. With a nil readFile it is an error.
func ParseArgs(args []string, readFile func(name string) ([]byte, error)) (Options, error) {
	responses := responseReader{readFile: readFile}
	if err := responses.expand(args); err != nil {
		return Options{}, err
	}
	args = responses.args
	var p argParser
	for len(args) > 0 {
		taken, err := p.read(args)
		if err != nil {
			return Options{}, err
		}
		args = args[taken:]
	}
	if err := p.finish(); err != nil {
		return Options{}, err
	}
	return p.Options, nil
}

// Macros gives the macros that the arguments of s define, which is what tells a
// permutation from the others of its file. Each is spelled as it was given, NAME or
// NAME=VALUE. They are sorted, and of two with one name the later counts.
// Arguments that [ParseArgs] would refuse are passed over.
func Macros(s *abi.Shader) []string {
	args := s.Args
	if len(args) == 0 {
		args = strings.Fields(s.Arguments)
	}
	var p argParser
	for len(args) > 0 {
		taken, _ := p.read(args)
		args = args[max(taken, 1):]
	}
	last := map[string]string{}
	for i, d := range p.Defines {
		last[d.Name] = p.macros[i]
	}
	return slices.Sorted(maps.Values(last))
}

func isCompiler(arg string) bool {
	base := strings.ToLower(arg[strings.LastIndexAny(arg, `/\`)+1:])
	return base == "dxc" || base == "dxc.exe"
}

// An argParser holds the options so far, and what can be judged only at the end.
type argParser struct {
	Options
	profile      string
	inputs       []string
	unknown      string // the first unknown flag
	allowUnknown bool
	columnMajor  bool
	prefixStable bool
	libraryFlag  string   // one that only a library may have
	macros       []string // the values of -D, as written
}

// read takes one argument with its values, and tells how many that was.
func (p *argParser) read(args []string) (taken int, err error) {
	arg := args[0]
	if len(arg) < 2 || arg[0] != '-' && arg[0] != '/' {
		if arg != "" {
			p.inputs = append(p.inputs, arg)
		}
		return 1, nil
	}
	name, form := matchFlag(arg[1:])
	value := arg[1+len(name):]
	if arg[0] == '/' && isPath(name, value) {
		p.inputs = append(p.inputs, arg)
		return 1, nil
	}
	if name == "" {
		if p.unknown == "" {
			p.unknown = arg
		}
		return 1, nil
	}
	count := form.separateValues(value)
	if count >= len(args) {
		return 0, badArgument("%s lacks its value", arg)
	}
	if isVulkanFlag(name) {
		p.VulkanArgs = append(p.VulkanArgs, args[:1+count]...)
	}
	if count > 0 {
		value = args[1]
	}
	return 1 + count, p.apply(name, value)
}

// isPath tells an absolute path, such as /Data/a.hlsl, from a flag that begins
// with a slash, given the flag that it begins like and what follows that.
func isPath(flag, rest string) bool {
	switch flag {
	case "":
		return strings.ContainsAny(rest, "/.")
	case "D", "E", "T", "W":
		name, _, _ := strings.Cut(rest, "=")
		return strings.Contains(name, "/")
	}
	return false
}

func badArgument(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadArgument, fmt.Sprintf(format, args...))
}

// apply sets what one flag sets.
func (p *argParser) apply(flag, value string) (err error) {
	switch flag {
	case "T":
		p.profile = value
	case "E":
		p.Entry = value
	case "D":
		p.define(value)
	case "I":
		p.IncludeDirs = append(p.IncludeDirs, value)
	case "HV":
		p.Language, err = parseLanguage(value)
	case "Zpr":
		p.RowMajor = true
	case "Zpc":
		p.columnMajor = true
	case "enable-16bit-types":
		p.Enable16BitTypes = true
	case "Gec":
		p.BackwardCompatible = true
	case "Od", "O0", "O1", "O2", "O3":
		p.Unoptimized = flag == "Od" || flag == "O0"
	case "Gis":
		p.StrictFloats = true
	case "precise-output":
		p.PreciseOutputs = append(p.PreciseOutputs, value)
	case "Qstrip_rootsignature":
		p.StripRootSignature = true
	case "enable-payload-qualifiers":
		p.EnablePayloadQualifiers = true
	case "disable-payload-qualifiers":
		p.DisablePayloadQualifiers = true
	case "Vd":
		p.SkipValidation = true
	case "pack-optimized", "pack_optimized":
		p.PackOptimized = true
	case "pack-prefix-stable", "pack_prefix_stable":
		p.prefixStable = true
	case "flegacy-macro-expansion":
		p.LegacyMacroExpansion = true
	case "ignore-line-directives":
		p.IgnoreLineDirectives = true
	case "auto-binding-space":
		err = p.setAutoBindingSpace(value)
	case "flegacy-resource-reservation":
		p.LegacyResourceReservation = true
	case "import-binding-table":
		p.BindingTable = value
	case "binding-table-define":
		p.BindingTableDefine = value
	case "rootsig-define":
		p.RootSignatureDefine = value
	case "force-rootsig-ver", "force_rootsig_ver":
		p.RootSignatureVersion, err = parseRootProfile(value)
	case "exports":
		p.libraryFlag, err = flag, p.addExports(value)
	case "export-shaders-only":
		p.libraryFlag, p.ExportShadersOnly = flag, true
	case "default-linkage":
		p.libraryFlag = flag
		p.DefaultLinkage, err = parseLinkage(value)
	case "Qunused-arguments":
		p.allowUnknown = true
	case "spirv":
		p.SPIRV = true
	case "metal":
		err = fmt.Errorf("%w -%s: dxabi gives the layouts and bindings of Direct3D 12 and Vulkan, and not of Metal", ErrUnsupportedFlag, flag)
	case "link", "dumpbin", "recompile":
		err = fmt.Errorf("%w -%s: give dxabi the container itself, without compiler arguments", ErrUnsupportedFlag, flag)
	case "setrootsignature":
		err = fmt.Errorf("%w -%s: use -rootsig-define, or give dxabi the finished container", ErrUnsupportedFlag, flag)
	}
	return err
}

func (p *argParser) define(text string) {
	name, value, hasValue := strings.Cut(text, "=")
	if !hasValue {
		value = "1"
	}
	if text != "" {
		p.Defines = append(p.Defines, Define{name, value})
		p.macros = append(p.macros, text)
	}
}

func (p *argParser) setAutoBindingSpace(text string) error {
	space, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return badArgument("-auto-binding-space takes the number of a space, not %q", text)
	}
	// To DXC the highest number means that the flag was not given.
	p.AutoBindingSpace, p.HasAutoBindingSpace = abi.Space(space), space != 1<<32-1
	if !p.HasAutoBindingSpace {
		p.AutoBindingSpace = 0
	}
	return nil
}

// addExports reads NAME[,NAME...=FUNCTION], any number of times with ; between.
func (p *argParser) addExports(text string) error {
	for item := range strings.SplitSeq(text, ";") {
		names, function, renamed := strings.Cut(item, "=")
		if names == "" || renamed && function == "" {
			return badArgument("-exports takes NAME or NAME,...=FUNCTION with ; between, not %q", item)
		}
		if !renamed {
			p.Exports = append(p.Exports, Export{item, item})
			continue
		}
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }) {
			p.Exports = append(p.Exports, Export{name, function})
		}
	}
	return nil
}

func parseLanguage(text string) (Language, error) {
	i := slices.Index([]string{"2016", "2017", "2018", "2021", "202x"}, text)
	if i < 0 {
		return 0, badArgument("-HV takes 2016, 2017, 2018, 2021 or 202x, not %q", text)
	}
	return [...]Language{HLSL2016, HLSL2017, HLSL2018, HLSL2021, HLSL202x}[i], nil
}

func parseLinkage(text string) (Linkage, error) {
	switch strings.ToLower(text) {
	case "internal":
		return LinkageInternal, nil
	case "external":
		return LinkageExternal, nil
	}
	return 0, badArgument("-default-linkage takes internal or external, not %q", text)
}

func parseRootProfile(text string) (abi.RootVersion, error) {
	switch text {
	case "rootsig_1_0":
		return abi.RootVersion10, nil
	case "rootsig_1_1":
		return abi.RootVersion11, nil
	}
	return 0, badArgument("a root signature's version is rootsig_1_0 or rootsig_1_1, not %q", text)
}

// finish settles what depends on several flags, and refuses what dxc refuses.
func (p *argParser) finish() error {
	if p.unknown != "" && !p.allowUnknown {
		return fmt.Errorf("%w %q", ErrUnknownFlag, p.unknown)
	}
	if err := p.setProfile(); err != nil {
		return err
	}
	p.inputs = slices.DeleteFunc(p.inputs, isCompiler)
	if p.BackwardCompatible && p.Language == 0 {
		p.Language = HLSL2016
	}
	switch {
	case len(p.inputs) > 1:
		return badArgument("more than one input file: %q and %q", p.inputs[0], p.inputs[1])
	case p.RowMajor && p.columnMajor:
		return badArgument("-Zpr and -Zpc cannot be given together")
	case p.PackOptimized && p.prefixStable:
		return badArgument("-pack-optimized and -pack-prefix-stable cannot be given together")
	case p.BackwardCompatible && p.Language != HLSL2016:
		return badArgument("-Gec needs -HV 2016")
	case p.Enable16BitTypes && (p.language() < HLSL2018 || p.Stage != abi.StageNone && !p.Model.AtLeast(6, 2)):
		return badArgument("-enable-16bit-types needs shader model 6.2 and HLSL 2018, or later")
	case p.libraryFlag != "" && p.Stage != abi.StageLibrary:
		return badArgument("-%s needs a library's profile, such as -T lib_6_3", p.libraryFlag)
	}
	if len(p.inputs) == 1 {
		p.File = p.inputs[0]
	}
	if !p.SPIRV {
		p.VulkanArgs = nil
	}
	_, err := p.vulkan()
	return err
}

// profileStages gives the stage that a profile's prefix stands for, and the first
// shader model that has it.
var profileStages = [...]struct {
	prefix string
	stage  abi.Stage
	since  abi.Model
}{
	{"vs", abi.StageVertex, abi.Model{Major: 4}},
	{"ps", abi.StagePixel, abi.Model{Major: 4}},
	{"gs", abi.StageGeometry, abi.Model{Major: 4}},
	{"cs", abi.StageCompute, abi.Model{Major: 4}},
	{"hs", abi.StageHull, abi.Model{Major: 5}},
	{"ds", abi.StageDomain, abi.Model{Major: 5}},
	{"lib", abi.StageLibrary, abi.Model{Major: 6, Minor: 1}},
	{"ms", abi.StageMesh, abi.Model{Major: 6, Minor: 5}},
	{"as", abi.StageAmplification, abi.Model{Major: 6, Minor: 5}},
}

// setProfile applies -T.
func (p *argParser) setProfile() (err error) {
	prefix, version, _ := strings.Cut(p.profile, "_")
	switch {
	case p.profile == "":
		return nil
	case prefix == "rootsig":
		if p.Entry == "" {
			return badArgument("-T %s needs -E with the name of the macro that holds the root signature", p.profile)
		}
		p.RootSignatureDefine, p.Entry = p.Entry, ""
		p.RootSignatureVersion, err = parseRootProfile(p.profile)
		return err
	}
	p.Model = profileModel(version, prefix == "lib")
	for _, s := range profileStages {
		if s.prefix == prefix && p.Model.AtLeast(s.since.Major, s.since.Minor) {
			p.Stage = s.stage
		}
	}
	switch {
	case p.Stage == abi.StageNone:
		return badArgument("-T takes a profile from vs_6_0 to lib_6_10, not %q", p.profile)
	case p.Stage == abi.StageLibrary:
		p.Entry = ""
		p.SkipValidation = p.SkipValidation || p.Model == offlineModel
	case !p.Model.AtLeast(6, 0):
		// dxc compiles an older profile as 6.0, and reserves registers as FXC did.
		p.LegacyResourceReservation = p.LegacyResourceReservation || !p.Model.AtLeast(5, 1)
		p.Model = abi.Model{Major: 6}
	}
	return nil
}

// offlineModel is the model of lib_6_x.
var offlineModel = abi.Model{Major: 6, Minor: 15}

// profileModel reads the 6_0 of a profile. It gives zero for a model that DXC
// does not have; 6.10 is in DXC's main branch.
func profileModel(version string, library bool) abi.Model {
	if library && version == "6_x" {
		return offlineModel
	}
	if version == "6_10" {
		return abi.Model{Major: 6, Minor: 10}
	}
	if len(version) != 3 || version[1] != '_' {
		return abi.Model{}
	}
	m := abi.Model{Major: version[0] - '0', Minor: version[2] - '0'}
	if m.Major == 6 && m.Minor <= 9 || (m.Major == 4 || m.Major == 5) && m.Minor <= 1 {
		return m
	}
	return abi.Model{}
}
