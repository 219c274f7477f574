package project

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// arguments are dxc's, with those that hold a path set apart and resolved.
type arguments struct{ paths, others []string }

func (a arguments) all() []string { return slices.Concat(a.paths, a.others) }

// resolveArgs resolves the relative paths in args against dir, and reads their response files.
func (t *tree) resolveArgs(dir string, args []string) (result arguments, err error) {
	for i, files := 0, 0; i < len(args); i++ {
		arg := args[i]
		flag := "" // without its dash or slash
		if strings.IndexAny(arg, "-/") == 0 {
			flag = arg[1:]
		}
		switch {
		case strings.HasPrefix(arg, "@"):
			files++
			if files > abi.MaxIncludeDepth || len(args) > abi.MaxArguments {
				return result, fmt.Errorf("response file %s includes itself, or there are too many arguments", arg[1:])
			}
			words, err := t.responseFile(join(dir, arg[1:]))
			if err != nil {
				return result, err
			}
			args, i = slices.Concat(words, args[i+1:]), -1
		case (flag == "I" || flag == "import-binding-table") && i+1 < len(args):
			i++
			result.paths = append(result.paths, "-"+flag, t.matchCase(join(dir, args[i])))
		case len(flag) > 1 && flag[0] == 'I':
			result.paths = append(result.paths, "-I", t.matchCase(join(dir, strings.TrimSpace(flag[1:]))))
		case slices.Contains([]string{"D", "E", "Fo", "Fh", "Fd", "Fc", "Fe", "Fre", "Frs"}, flag) && i+1 < len(args):
			i++ // The value may look like a flag.
			result.others = append(result.others, arg, args[i])
		default:
			result.others = append(result.others, arg)
		}
	}
	return result, nil
}

func (t *tree) responseFile(name string) (args []string, err error) {
	text, err := t.text(name)
	for _, line := range ListLines(text) {
		words, err := splitLine(line)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		args = append(args, words...)
		if len(args) > abi.MaxArguments {
			return nil, fmt.Errorf("%s has more than %d arguments, which is the limit", name, abi.MaxArguments)
		}
	}
	return args, err
}

// definesIn gives the macros that arguments define, as dxc would read them.
func definesIn(args []string) (defines []hlsl.Define) {
	for _, macro := range hlsl.Macros(&abi.Shader{Args: args}) {
		name, value, hasValue := strings.Cut(macro, "=")
		if !hasValue {
			value = "1"
		}
		defines = append(defines, hlsl.Define{Name: name, Value: value})
	}
	return defines
}

// ListLines yields the lines of a list or response file with their numbers, other
// than empty lines and comments.
func ListLines(text []byte) func(yield func(int32, []byte) bool) {
	return func(yield func(int32, []byte) bool) {
		line := int32(1)
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '\n', c == '\r' && (i+1 == len(text) || text[i+1] != '\n'):
				line++
			case c > ' ':
				first := i
				for i+1 < len(text) && text[i+1] != '\n' && text[i+1] != '\r' {
					i++
				}
				if c != '#' && !yield(line, text[first:i+1]) {
					return
				}
			}
		}
	}
}

// SplitListLine gives the source on a line of a list, and its arguments. The source
// comes first, unless the line was pasted from a build and starts with dxc or with one
// of its arguments. parse reads the arguments of such a line.
func SplitListLine(line []byte, parse func(args []string) (hlsl.Options, error)) (file string, args []string, err error) {
	words, err := splitLine(line)
	if err != nil {
		return "", nil, err
	}
	if len(words) > 1 && words[0] == "&" { // PowerShell's call operator
		words = words[1:]
	}
	file, args = words[0], words[1:]
	program := strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:])
	isCompiler := program == "dxc" || program == "dxc.exe"
	// A slash starts a flag, such as /T or /DFOG, or else an absolute path.
	isPath := strings.HasPrefix(file, "/") && strings.ContainsAny(file[1:], "/.")
	if isCompiler {
		words = args
	}
	if isCompiler || strings.IndexAny(file, "-/@") == 0 {
		options, err := parse(words)
		switch i := slices.Index(words, options.File); {
		case options.File != "" && i >= 0:
			file, args = options.File, slices.Concat(words[:i], words[i+1:])
		case options.File != "": // A response file names it.
			file, args = options.File, words
		case isCompiler || !isPath:
			return "", nil, cmp.Or(err, errors.New("the line names no source"))
		}
	}
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	return strings.ReplaceAll(file, `\`, "/"), args, nil
}

// splitLine splits a line that is not empty at blanks outside double quotes, as
// Windows does. So a backslash is itself, except before a quotation mark: there two
// stand for one, and an odd one makes the mark literal.
func splitLine(text []byte) (words []string, err error) {
	if len(text) > abi.MaxArgumentsSize {
		return nil, fmt.Errorf("the line is longer than %d MB, which is the limit", abi.MaxArgumentsSize>>20)
	}
	line := strings.TrimRight(string(text), " \t\f\v")
	var word []byte
	quoted, started := false, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case len(words) == abi.MaxArguments:
			return nil, fmt.Errorf("the line has more than %d arguments, which is the limit", abi.MaxArguments)
		case c == '\\':
			count := len(line[i:]) - len(strings.TrimLeft(line[i:], `\`))
			kept := count
			beforeQuote := strings.HasPrefix(line[i+count:], `"`)
			if beforeQuote {
				kept /= 2
			}
			word, started = append(word, line[i:i+kept]...), true
			i += count - 1
			if beforeQuote && count%2 == 1 {
				word = append(word, '"')
				i++
			}
		case c == '"':
			quoted, started = !quoted, true
		case quoted || c != ' ' && c != '\t' && c != '\n':
			word, started = append(word, c), true
		case started:
			words, word, started = append(words, string(word)), word[:0], false
		}
	}
	if quoted {
		return nil, errors.New("a quotation mark is not closed")
	}
	return append(words, string(word)), nil
}
