package project

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// shaderMakeModel is the default of ShaderMake's --shaderModel.
const shaderMakeModel = "6_5"

// maxConfigLine is the length in bytes of a line of a ShaderMake config.
const maxConfigLine = 4096

// importShaderMake reads a config of NVIDIA's ShaderMake: a line for each shader, in
// which {a,b} stands for one line with each choice, among comments and conditions.
func (l *loader) importShaderMake(entry importEntry, text string) {
	macros := hlsl.Macros(&abi.Shader{Args: slices.Concat(l.options.Args, entry.args)})
	active := []bool{true} // for the whole file, and then for each open condition
	pos := abi.Position{File: entry.file, Column: 1}
	// The lines are counted before any is expanded, so that too many are refused at once.
	var lines []Word
	var permutations, defines float64
	for line := range strings.Lines(text) {
		pos.Line++
		line = strings.TrimSpace(strings.ReplaceAll(line, "\t", " "))
		code, _, _ := strings.Cut(line, "//")
		code, _, _ = strings.Cut(code, "/*")
		directive, operand, _ := strings.Cut(code, " ")
		operand = strings.TrimSpace(operand)
		last := len(active) - 1
		switch {
		case l.full || len(l.errors) == maxDiagnostics:
			return
		case line == "" || strings.HasPrefix(line, "//"):
		case directive == "#ifdef": // ShaderMake compares the whole text, so -D A=0 does not define A here.
			active = append(active, active[last] && slices.Contains(macros, operand))
		case directive == "#if" && (operand == "0" || operand == "1"):
			active = append(active, active[last] && operand == "1")
		case (directive == "#else" || directive == "#endif") && last == 0:
			l.errorf(pos, "%s has no #if", directive)
		case directive == "#else":
			active[last] = active[last-1] && !active[last]
		case directive == "#endif":
			active = active[:last]
		case !active[last]:
		case line[0] == '#':
			l.errorf(pos, "ShaderMake has only #ifdef NAME, #if 0, #if 1, #else and #endif, and its comments start with //")
		case len(line) > maxConfigLine:
			l.errorf(pos, "the line is longer than %d bytes, which is the limit", maxConfigLine)
		default:
			_, total, _ := splitChoices(line)
			lines, permutations, defines = append(lines, Word{line, pos}), permutations+total, defines+total*float64(strings.Count(line, " -D"))
			l.fits(pos, permutations, defines)
		}
	}
	for _, line := range lines {
		l.expandConfigLine(entry, line.Pos, line.Text)
	}
}

// splitChoices gives the choices for each piece of a line, and the number of their combinations.
func splitChoices(line string) (parts [][]string, total float64, err error) {
	total = 1
	for rest := line; rest != ""; {
		fixed, after, opened := strings.Cut(rest, "{")
		choices, after, closed := strings.Cut(after, "}")
		if opened && !closed {
			return nil, 1, errors.New("a '{' is not closed")
		}
		parts, rest = append(parts, []string{fixed}, strings.Split(choices, ",")), after
		total *= float64(len(parts[len(parts)-1]))
	}
	return parts, total, nil
}

// expandConfigLine adds a shader for each choice among the braces of a line.
func (l *loader) expandConfigLine(entry importEntry, pos abi.Position, line string) {
	parts, total, err := splitChoices(line)
	if err != nil {
		l.addRefused(entry.file, problem(pos, "%v", err))
		return
	}
	counts := make([]int, len(parts))
	for i, choices := range parts {
		counts[i] = len(choices)
	}
	if !l.hasRoom(pos, total, len(line)/16) {
		return
	}
	for choices := range combinations(counts) {
		var expanded strings.Builder
		for i, choice := range choices {
			expanded.WriteString(parts[i][choice])
		}
		if err := l.addConfigLine(entry, pos, expanded.String()); err != nil {
			l.addRefused(entry.file, problem(pos, "%v", err))
			return
		}
	}
}

// A configLine is the options of a line without braces.
type configLine struct {
	profile, entryPoint, model, suffix string
	defines, forDXIL, forSPIRV         []string
}

func (l *loader) addConfigLine(entry importEntry, pos abi.Position, text string) error {
	words := splitConfigLine(text)
	if len(words) == 0 {
		return errors.New("the line names no source")
	}
	line := configLine{model: strings.ReplaceAll(cmp.Or(entry.model, shaderMakeModel), ".", "_")}
	if err := line.parse(words[1:]); err != nil {
		return err
	}
	var model abi.Model
	if model.UnmarshalText([]byte(strings.ReplaceAll(line.model, "_", "."))) != nil {
		return fmt.Errorf("a shader model is written like 6_5, not %q", line.model)
	}
	dir := path.Dir(entry.file)
	shaderWith := func(compilerOptions []string) (*Shader, error) {
		args, err := l.resolveArgs(dir, compilerOptions)
		own := slices.Concat([]string{"-T", line.profile + "_" + line.model}, flagWithValue("-E", line.entryPoint), line.defines, args.others)
		if model.AtLeast(6, 2) { // as ShaderMake does
			args.paths = append(args.paths, "-enable-16bit-types")
		}
		return &Shader{File: join(cmp.Or(entry.sources, dir), words[0]), Pos: pos, Common: concat(entry.args, args.paths), Own: own}, err
	}
	if slices.Contains(l.options.Args, "-spirv") || slices.Contains(entry.args, "-spirv") {
		line.forDXIL = line.forSPIRV
	}
	s, err := shaderWith(line.forDXIL)
	if err == nil && !slices.Equal(line.forDXIL, line.forSPIRV) {
		s.ForVulkan, err = shaderWith(line.forSPIRV)
	}
	if err == nil {
		l.addImported(s, line.entryPoint, line.suffix)
	}
	return err
}

// splitConfigLine splits at spaces outside double quotes. Nothing escapes a quotation mark.
func splitConfigLine(line string) []string {
	quoted := false
	return strings.FieldsFunc(strings.Map(func(r rune) rune {
		switch {
		case r == '"':
			quoted = !quoted
			return -1
		case r == ' ' && !quoted:
			return '\n'
		}
		return r
	}, line), func(r rune) bool { return r == '\n' })
}

// parse reads options in ShaderMake's forms: -T ps, -Tps, --profile ps and --profile=ps.
func (c *configLine) parse(words []string) error {
	for i := 0; i < len(words); i++ {
		word := words[i]
		var name, value string
		var joined bool
		switch {
		case strings.HasPrefix(word, "--"):
			name, value, joined = strings.Cut(word, "=")
		case len(word) > 1 && word[0] == '-':
			name, value, joined = word[:2], word[2:], len(word) > 2
		default:
			return fmt.Errorf("%q is no option of a line of a ShaderMake config", word)
		}
		if !joined && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch name {
		case "-T", "--profile":
			c.profile = value
		case "-E", "--entryPoint":
			c.entryPoint = value
		case "-m", "--shaderModel":
			c.model = value
		case "-s", "--outputSuffix":
			c.suffix = value
		case "-D", "--define":
			c.defines = append(c.defines, "-D"+value)
		case "--compilerOptionsDXIL":
			c.forDXIL = append(c.forDXIL, strings.Fields(value)...)
		case "--compilerOptionsSPIRV":
			c.forSPIRV = append(c.forSPIRV, strings.Fields(value)...)
		case "-o", "--output", "-O", "--optimization":
		default:
			return fmt.Errorf("%q is no option of a line of a ShaderMake config", word)
		}
		if value == "" {
			return fmt.Errorf("%s lacks its value", name)
		}
	}
	if c.profile == "" {
		return errors.New("the line has no profile, such as -T ps")
	}
	return nil
}
