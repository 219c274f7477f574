package pp

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// The macros whose expansion is computed.
const (
	macroLine macroID = iota + 1
	macroFile
	macroBaseFile
	macroIncludeLevel
	macroCounter
	macroPragma
	macroHasInclude
	macroHasIncludeNext
	macroHasFeature
	macroHasExtension
	macroHasBuiltin
	macroHasAttribute
	macroHasCppAttribute
	macroHasDeclspecAttribute
	macroHasWarning
	firstDefinedMacro

	firstBuiltin = macroLine
)

var builtinNames = [firstDefinedMacro]string{
	macroLine: "__LINE__", macroFile: "__FILE__", macroBaseFile: "__BASE_FILE__",
	macroIncludeLevel: "__INCLUDE_LEVEL__", macroCounter: "__COUNTER__", macroPragma: "_Pragma",
	macroHasInclude: "__has_include", macroHasIncludeNext: "__has_include_next",
	macroHasFeature: "__has_feature", macroHasExtension: "__has_extension",
	macroHasBuiltin: "__has_builtin", macroHasAttribute: "__has_attribute",
	macroHasCppAttribute: "__has_cpp_attribute", macroHasDeclspecAttribute: "__has_declspec_attribute",
	macroHasWarning: "__has_warning",
}

// predefined holds the macros that DXC defines for every profile. The date and
// time are fixed, so that a result depends on the files alone.
const predefined = `#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __llvm__ 1
#define __clang__ 1
#define __clang_major__ 3
#define __clang_minor__ 7
#define __clang_patchlevel__ 0
#define __clang_version__ "3.7.0 "
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __GXX_ABI_VERSION 1002
#define __VERSION__ "4.2.1 Compatible Clang 3.7.0"
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __LITTLE_ENDIAN__ 1
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
#define __TIMESTAMP__ "Thu Jan  1 00:00:00 1970"
`

// commandLine makes the file that defines the predefined macros and those of -D.
func (p *Preprocessor) commandLine() *file {
	c := &p.config
	stage, model := c.Stage, c.Model
	if stage == abi.StageNone {
		// A header is read as the newest library would read it.
		stage = abi.StageLibrary
		if model == (abi.Model{}) {
			model = abi.Model{Major: 6, Minor: 9}
		}
	}
	text := append(p.commandText[:0], predefined...)
	text = fmt.Appendf(text, "#define __HLSL_VERSION %d\n#define __SHADER_TARGET_STAGE %d\n", c.Language, stage-abi.StagePixel)
	text = fmt.Appendf(text, "#define __SHADER_TARGET_MAJOR %d\n#define __SHADER_TARGET_MINOR %d\n", model.Major, model.Minor)
	if c.Enable16BitTypes {
		text = append(text, "#define __HLSL_ENABLE_16_BIT 1\n"...)
	}
	for _, d := range c.Defines {
		definition := d.Name + " " + d.Value
		if end := strings.IndexAny(definition, "\r\n"); end >= 0 {
			definition = definition[:end]
		}
		text = append(append(append(text, "#define "...), definition...), '\n')
	}
	p.commandText = append(text, lineEnd...)
	return p.newFile("<command line>", source{text: p.commandText})
}

// expandBuiltin is [Preprocessor.expand] for a computed macro. All but _Pragma expand to
// one literal, which replaces t.
func (p *Preprocessor) expandBuiltin(id macroID, t *Token) bool {
	p.charge(t.Pos, expansionWork)
	switch id {
	case macroPragma:
		// In an argument it waits until it has reached its place in the output.
		if p.preExpanding > 0 {
			return false
		}
		p.pragmaOperator(*t)
		return true
	case macroLine:
		p.setNumber(t, int(p.Position(p.endOfInvocation(t.Pos)).Line))
	case macroFile:
		p.setString(t, p.Position(p.endOfInvocation(t.Pos)).File)
	case macroBaseFile:
		p.setString(t, p.inclusions[0].file.name)
	case macroIncludeLevel:
		p.setNumber(t, max(len(p.frames)-1, 0))
	case macroCounter:
		p.setNumber(t, p.counter)
		p.counter++
	case macroHasInclude, macroHasIncludeNext:
		p.setNumber(t, int(truth(p.hasInclude(*t)).bits))
	default:
		p.featureTest(*t)
		p.setNumber(t, 0)
	}
	return false
}

// endOfInvocation follows a position out to the last token of the outermost
// invocation, whose line is what __LINE__ gives.
func (p *Preprocessor) endOfInvocation(pos Pos) Pos {
	for pos >= firstExpanded && p.charge(pos, expansionWork) {
		pos = p.expansionAt(pos).end
	}
	return pos
}

func (p *Preprocessor) setNumber(t *Token, n int) {
	p.scratch = strconv.AppendInt(p.scratch[:0], int64(n), 10)
	t.Kind, t.Sym = Number, p.internScratch()
}

func (p *Preprocessor) setString(t *Token, text string) {
	p.charge(t.Pos, len(text))
	p.scratch = append(appendEscaped(append(p.scratch[:0], '"'), []byte(text)), '"')
	t.Kind, t.Sym = String, p.internScratch()
}

// featureTest skips the operand of __has_feature or its like. They ask
// about Clang's C++, not HLSL, so the answer is no; the warning says that it was
// not looked up.
func (p *Preprocessor) featureTest(name Token) {
	if !p.expect(LParen, name) {
		return
	}
	for p.ready() && !p.nextIs(RParen) {
		p.next()
	}
	if p.expect(RParen, name) {
		p.warnf(name.Pos, CodeIgnored, "%s is taken to be 0", p.bytes(name.Sym))
	}
}

// expect reads a parenthesis of the built-in macro called name.
func (p *Preprocessor) expect(kind Kind, name Token) bool {
	if !p.nextIs(kind) {
		p.errorf(name.Pos, CodeMacroArguments, "missing '%v' after '%s'", kind, p.bytes(name.Sym))
		return false
	}
	p.next()
	return true
}
