package project

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
)

// metadata is an item's, by names in lower case.
type metadata map[string]property

// A scope is where an expression stands.
type scope struct {
	pos  abi.Position
	item metadata // nil outside items and their definitions
	// inCondition makes a property that nobody has set empty, as in MSBuild: that is how
	// a project tests for one. Elsewhere the project surely expects a value from outside.
	inCondition bool
	depth       int // of functions within arguments
}

// hasPrefix reports whether text starts with one of the prefixes, which are in lower case.
func hasPrefix(text string, prefixes ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// isInstallFolder reports whether an expression is a folder of Visual Studio's own
// files, which say nothing about a project's shaders.
func isInstallFolder(expression string) bool {
	return hasPrefix(expression, "$(vctargetspath", "$(userrootdir", "$(msbuildextensionspath", "$(msbuildtoolspath", "$(msbuildbinpath", "$(vcinstalldir", "$(vsinstall")
}

// isSetByVisualStudio reports whether a property has a value that the project need not give it.
func isSetByVisualStudio(expression string) bool {
	return isInstallFolder(expression) || hasPrefix(expression, "$(msbuild", "$(visualstudio", "$(solution", "$(windowssdk", "$(vctools", "$(defaultplatformtoolset", "$(outdir", "$(intdir",
		"$(platformtarget)", "$(platformshortname)", "$(platformarchitecture)", "$(platformtoolsetversion)", "$(configurationname)",
		"$(projectfilename)", "$(projectext)", "$(targetname)", "$(targetext)", "$(targetdir)", "$(targetpath)", "$(targetfilename)")
}

// expand replaces $(Property) and %(Metadata) in text.
func (e *evaluation) expand(text string, at scope) (result property) {
	var out strings.Builder
	for rest := text; rest != "" && e.expanded <= maxExpansion; {
		start := referenceStart(rest)
		length := 0
		if start >= 0 {
			length = balancedLength(rest[start+1:])
		}
		if length == 0 {
			out.WriteString(rest)
			break
		}
		value := e.reference(rest[start:start+1+length], at)
		out.WriteString(rest[:start])
		out.WriteString(value.text)
		result.unknown, rest = cmp.Or(result.unknown, value.unknown), rest[start+1+length:]
		if out.Len() > maxPropertySize {
			break
		}
	}
	e.expanded += out.Len()
	if out.Len() > maxPropertySize || e.expanded > maxExpansion {
		return property{unknownMark, &unknown{"a value that is past the limit on its size", at.pos}}
	}
	result.text = out.String()
	return result
}

// referenceStart gives the offset of the first $(, %( or @( in text, or -1.
func referenceStart(text string) int {
	for i := 0; i+1 < len(text); i++ {
		if text[i+1] == '(' && strings.IndexByte("$%@", text[i]) >= 0 {
			return i
		}
	}
	return -1
}

// balancedLength gives the length of the parentheses that text starts with, or zero
// if they are not closed.
func balancedLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+$`) })

// reference evaluates one $(…), %(…) or @(…).
func (e *evaluation) reference(expression string, at scope) property {
	inner := strings.TrimSpace(expression[2 : len(expression)-1])
	name := strings.ToLower(inner)
	switch {
	case expression[0] == '%' && at.item == nil:
		return property{text: expression} // It is expanded where the property is used.
	case expression[0] == '%':
		name = strings.TrimPrefix(name, "fxcompile.")
		if value, set := at.item[name]; set || !slices.Contains(pathMetadata, name) {
			return value
		}
		if !at.inCondition {
			return property{text: expression} // A definition refers to each item's file.
		}
	case expression[0] == '$' && plainName().MatchString(name):
		if value, set := e.property(name, at); set || at.inCondition && !isSetByVisualStudio(expression) {
			if !set && e.takenAsEmpty == "" {
				e.takenAsEmpty = expression
			}
			return value
		}
	case expression[0] == '$':
		if value, known := e.function(inner, at); known {
			return value
		}
	}
	return property{unknownMark, &unknown{expression, at.pos}}
}

// pathMetadata are what MSBuild derives from an item's path.
var pathMetadata = []string{"identity", "filename", "extension", "fullpath", "relativedir", "rootdir", "directory"}

func folderValue(dir string) string { return resolved + strings.TrimSuffix(dir, "/") + "/" }

func (e *evaluation) property(name string, at scope) (value property, set bool) {
	switch name {
	case "msbuildthisfiledirectory":
		return property{text: folderValue(path.Dir(at.pos.File))}, true
	case "msbuildthisfilefullpath":
		return property{text: resolved + at.pos.File}, true
	case "msbuildthisfile":
		return property{text: path.Base(at.pos.File)}, true
	case "msbuildthisfilename":
		return property{text: stemOf(at.pos.File)}, true
	}
	value, set = e.properties[name]
	if !set && name == "solutiondir" {
		value, set = e.solutionFolder()
	}
	return value, set
}

// solutionFolder finds the nearest solution, from the project's folder upwards, that has the project.
func (e *evaluation) solutionFolder() (property, bool) {
	for dir, level := e.dir, 0; level < maxFolderDepth; dir, level = path.Join(dir, ".."), level+1 {
		for _, entry := range e.list(dir) {
			if ext := strings.ToLower(path.Ext(entry.Name())); ext != ".sln" && ext != ".slnx" {
				continue
			}
			if text, _ := e.text(path.Join(dir, entry.Name())); strings.Contains(string(text), path.Base(e.file)) {
				e.properties["solutiondir"] = property{text: folderValue(dir)}
				return e.properties["solutiondir"], true
			}
		}
	}
	return property{}, false
}

var functionCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\[[\w.]+\]::|[\w-]+\.)(\w+)\s*(\(.*\))$`) })

// function evaluates the property functions with which projects find files and test text.
func (e *evaluation) function(call string, at scope) (value property, known bool) {
	match := functionCall().FindStringSubmatch(call)
	if match == nil || balancedLength(match[3]) != len(match[3]) || at.depth > maxXMLDepth {
		return property{}, false
	}
	at.depth++
	written := splitCallArguments(match[3][1 : len(match[3])-1])
	name := strings.ToLower(match[1] + match[2])
	if receiver, isMethod := strings.CutSuffix(match[1], "."); isMethod {
		name, written = strings.ToLower(match[2]), slices.Insert(written, 0, "$("+receiver+")")
	}
	var args []string
	for _, arg := range written {
		value := e.expand(arg, at)
		if value.unknown != nil {
			return property{unknownMark, value.unknown}, true
		}
		args = append(args, value.text)
	}
	text, known := e.call(name, args, at)
	return property{text: text}, known
}

func (e *evaluation) call(name string, args []string, at scope) (text string, known bool) {
	truth := func(b bool) (string, bool) { return map[bool]string{false: "False", true: "True"}[b], true }
	combined := func() string {
		name := e.dir
		for _, arg := range args {
			name = join(name, arg)
		}
		return name
	}
	above := func(start, file, suffix string) (string, bool) {
		if dir := e.folderAbove(join(e.dir, start), file); dir != "" {
			return resolved + dir + suffix, true
		}
		return "", true
	}
	switch count := len(args); {
	case name == "[msbuild]::getdirectorynameoffileabove" && count == 2:
		return above(args[0], args[1], "")
	case name == "[msbuild]::getpathoffileabove" && count == 1:
		return above(folderValue(path.Dir(at.pos.File)), args[0], "/"+args[0])
	case name == "[msbuild]::getpathoffileabove" && count == 2:
		return above(args[1], args[0], "/"+args[0])
	case name == "[system.io.path]::getfullpath", name == "[system.io.path]::combine", name == "[msbuild]::normalizepath":
		if count > 0 && strings.HasSuffix(strings.ReplaceAll(args[count-1], `\`, "/"), "/") {
			return folderValue(combined()), true
		}
		return resolved + combined(), true
	case name == "[msbuild]::normalizedirectory", name == "[msbuild]::ensuretrailingslash" && count == 1 && args[0] != "":
		return folderValue(combined()), true
	case name == "tolower" && count == 1, name == "tolowerinvariant" && count == 1:
		return strings.ToLower(args[0]), true
	case name == "toupper" && count == 1, name == "toupperinvariant" && count == 1:
		return strings.ToUpper(args[0]), true
	case name == "contains" && count == 2:
		return truth(strings.Contains(args[0], args[1]))
	case name == "startswith" && count == 2:
		return truth(strings.HasPrefix(args[0], args[1]))
	case name == "endswith" && count == 2:
		return truth(strings.HasSuffix(args[0], args[1]))
	}
	return "", false
}

// splitCallArguments splits at the commas outside quotes and parentheses, and removes the quotes.
func splitCallArguments(text string) (args []string) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	depth, start, quoted := 0, 0, false
	for i, c := range []byte(text + ",") {
		switch {
		case c == '(':
			depth++
		case c == ')':
			depth--
		case depth > 0:
		case c == '\'' || c == '`' || c == '"':
			quoted = !quoted
		case c == ',' && (!quoted || i == len(text)):
			args, start = append(args, strings.Trim(strings.TrimSpace(text[start:i]), "'`\"")), i+1
		}
	}
	return args
}

// unescape decodes MSBuild's %XX.
func unescape(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}
