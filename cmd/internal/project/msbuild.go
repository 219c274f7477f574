package project

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// This file evaluates an MSBuild project in MSBuild's own order: first properties and imports,
// then item definitions, then items. Visual Studio's own files are not available, so a value
// may be unknown. That matters only if a shader's arguments need it.

// The limits on one Visual Studio project with its imports.
const (
	maxXMLDepth     = 64
	maxRevisits     = 10_000_000 // times that an item is compared with a file to exclude, remove or update
	maxImports      = 1000
	maxItemValues   = 1 << 20  // the files that items name, and the metadata of each
	maxPropertySize = 64 << 10 // bytes of one expanded value
	maxExpansion    = 1 << 28  // bytes of all expanded values
)

// An element is an XML element of a project.
type element struct {
	name       string
	attributes []xml.Attr
	text       string
	children   []*element
	pos        abi.Position
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// parseXML gives the <Project> element of a file, or nil after an error.
func (l *loader) parseXML(file string, text []byte) *element {
	decoder := xml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(text, []byte("?"))))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // The text is UTF-8 by now.
	open := []*element{{}}
	for {
		line, column := decoder.InputPos()
		pos := abi.Position{File: file, Line: int32(line), Column: int32(column)}
		token, err := decoder.Token()
		top := open[len(open)-1]
		switch {
		case err == io.EOF && len(top.children) == 1 && top.children[0].name == "Project":
			return top.children[0]
		case err == io.EOF:
			pos, err = abi.Position{File: file}, errors.New("this is not an MSBuild project, which is one <Project> element")
		case len(open) > maxXMLDepth:
			err = fmt.Errorf("the XML nests more than %d deep, which is the limit", maxXMLDepth)
		}
		if err != nil {
			l.errorf(pos, "%v", err)
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: token.Name.Local, attributes: token.Attr, pos: pos}
			top.children, open = append(top.children, e), append(open, e)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(top.children) == 0 && len(top.text) <= maxPropertySize {
				top.text += string(token)
			}
		}
	}
}

// An unknown is an expression that cannot be evaluated.
type unknown struct {
	expression string
	pos        abi.Position
}

// A property is the value of a property or of an item's metadata.
type property struct {
	text string
	// unknown is the first part of text that could not be evaluated. In text, each
	// such part is unknownMark.
	unknown *unknown
}

const unknownMark = "\x02"

// A group is an <ItemDefinitionGroup> or <ItemGroup> that waits for the properties.
type group struct {
	*element
	doubt *unknown // the condition that it may or may not be under
}

// An evaluation is the state of one project.
type evaluation struct {
	*loader
	file, dir          string // of the project itself
	properties         map[string]property
	global             map[string]bool // the properties that the project cannot change
	imported           map[string]bool
	definitions, items []group
	takenAsEmpty       string // the first property in the latest condition that nothing sets
	revisited          int    // counted against maxRevisits
	itemValues         int    // counted against maxItemValues
	expanded           int    // counted against maxExpansion
}

func (e *evaluation) setGlobal(name, text string) {
	name = strings.ToLower(name)
	e.properties[name], e.global[name] = property{text: text}, true
}

// readProperties is the first pass, over the children of an element.
func (e *evaluation) readProperties(parent *element, doubt *unknown) {
	for _, child := range parent.children {
		switch child.name {
		case "ItemDefinitionGroup":
			e.definitions = append(e.definitions, group{child, doubt})
		case "ItemGroup":
			e.items = append(e.items, group{child, doubt})
		case "Target":
			e.warnOfTarget(child)
		case "Choose":
			e.choose(child, doubt)
		case "PropertyGroup", "ImportGroup", "Import":
			holds, doubt := e.applies(child, nil, doubt)
			switch {
			case !holds:
			case child.name == "PropertyGroup":
				e.setProperties(child, doubt)
			case child.name == "Import":
				e.readImports(child, doubt)
			default:
				e.readProperties(child, doubt)
			}
		}
	}
}

// warnOfTarget names the places where a target, which runs only in a build, adds, removes or changes shaders.
func (e *evaluation) warnOfTarget(target *element) {
	isRead := func(el *element) bool { return slices.Contains(shaderMetadata, strings.ToLower(el.name)) }
	for _, group := range target.children {
		for _, el := range group.children {
			matters := el.attribute("Include") != "" || el.attribute("Remove") != "" || slices.ContainsFunc(el.children, isRead)
			if group.name == "ItemGroup" && strings.EqualFold(el.name, "FxCompile") && matters {
				e.warn(el.pos, "this FxCompile is inside a Target, which dxabi does not run, so it is not read", "list its shaders under [[shader]] in dxabi.toml")
			}
		}
	}
}

func (e *evaluation) choose(choose *element, doubt *unknown) {
	for _, branch := range choose.children {
		holds, branchDoubt := e.applies(branch, nil, nil)
		if holds {
			doubt = cmp.Or(doubt, branchDoubt)
			e.readProperties(branch, doubt)
		}
		if holds && branchDoubt == nil {
			return
		}
	}
}

func (e *evaluation) setProperties(group *element, doubt *unknown) {
	for _, child := range group.children {
		name := strings.ToLower(child.name)
		if holds, doubt := e.applies(child, nil, doubt); holds && !e.global[name] {
			e.properties[name] = e.valueOf(child.text, child.pos, nil, doubt)
		}
	}
}

// valueOf expands the text of a property or of metadata that is set under a condition.
func (e *evaluation) valueOf(text string, pos abi.Position, item metadata, doubt *unknown) property {
	if doubt != nil {
		return property{unknownMark, doubt}
	}
	return e.expand(strings.TrimSpace(text), scope{pos: pos, item: item})
}

// applies reports whether an element's condition may hold. If that is uncertain, or the
// element is already under an uncertain condition, it also gives the cause.
func (e *evaluation) applies(el *element, item metadata, doubt *unknown) (bool, *unknown) {
	e.takenAsEmpty = ""
	holds, cause := e.condition(el.attribute("Condition"), scope{pos: el.pos, item: item, inCondition: true})
	if cause == nil && e.takenAsEmpty != "" && (bearsOnShaders(el, item != nil) || !holds && strings.Contains(el.attribute("Project"), e.takenAsEmpty)) {
		// The build may get the property from its environment or command line.
		e.warn(el.pos, fmt.Sprintf("nothing sets %.200s, so this condition takes it as empty", e.takenAsEmpty), unknownFix)
	}
	return holds || cause != nil, cmp.Or(doubt, cause)
}

// bearsOnShaders reports whether an element is or holds an <FxCompile>, or is metadata that affects one.
func bearsOnShaders(el *element, inItems bool) bool {
	return strings.EqualFold(el.name, "FxCompile") || inItems && slices.Contains(shaderMetadata, strings.ToLower(el.name)) ||
		slices.ContainsFunc(el.children, func(child *element) bool { return bearsOnShaders(child, false) })
}

// readImports executes an <Import>.
func (e *evaluation) readImports(el *element, doubt *unknown) {
	written := el.attribute("Project")
	switch lower := strings.ToLower(written); {
	case strings.HasSuffix(lower, "microsoft.cpp.default.props"):
		e.importAbove("Directory.Build.props", doubt)
		return
	case strings.HasSuffix(lower, "microsoft.cpp.targets"):
		e.importAbove("Directory.Build.targets", doubt)
		return
	}
	value := e.expand(written, scope{pos: el.pos})
	if value.unknown != nil {
		if !isInstallFolder(value.unknown.expression) {
			e.warnUnknown(value.unknown, "this import is not read")
		}
		return
	}
	for name := range strings.SplitSeq(value.text, ";") {
		name = unescape(strings.TrimSpace(name))
		dir := path.Dir(el.pos.File)
		switch file := e.matchCase(join(dir, name)); {
		case name == "":
		case strings.ContainsAny(name, "*?"):
			for _, file := range e.globAnyCase(dir, name) {
				e.importProperties(file, el.pos, doubt)
			}
		case e.isFile(file):
			e.importProperties(file, el.pos, doubt)
		case doubt == nil:
			e.warn(el.pos, "there is no file "+file+", so whatever it sets for shaders is missing", "restore the project's packages, or ignore this if the file does not bear on shaders")
		}
	}
}

func (e *evaluation) importAbove(name string, doubt *unknown) {
	if dir := e.folderAbove(e.dir, name); dir != "" {
		e.importProperties(path.Join(dir, name), abi.Position{File: e.file}, doubt)
	}
}

// folderAbove gives the nearest folder, from dir upwards, that has the named file, or "".
func (e *evaluation) folderAbove(dir, name string) string {
	for range maxFolderDepth {
		if e.isFile(join(dir, name)) {
			return dir
		}
		dir = path.Join(dir, "..")
	}
	return ""
}

func (e *evaluation) importProperties(file string, pos abi.Position, doubt *unknown) {
	if e.imported[file] { // MSBuild too reads a file once.
		return
	}
	e.imported[file] = true
	text, err := e.text(file)
	switch {
	case err != nil:
		e.errorf(pos, "%v", err)
	case len(e.imported) > maxImports:
		e.errorf(pos, "the project imports more than %d files, which is the limit", maxImports)
	default:
		if root := e.parseXML(file, text); root != nil {
			e.readProperties(root, doubt)
		}
	}
}

const unknownFix = `give a property its value in the [[import]] of dxabi.toml, as in: properties = { SdkDir = "../sdk/" }`

func (e *evaluation) warnUnknown(u *unknown, consequence string) {
	e.warn(u.pos, fmt.Sprintf("cannot evaluate %.200s, so %s", u.expression, consequence), unknownFix)
}

func (e *evaluation) warn(pos abi.Position, message, fix string) {
	for _, d := range e.Warnings {
		if d.Pos == pos && d.Message == message {
			return
		}
	}
	if len(e.Warnings) < maxDiagnostics {
		e.Warnings = append(e.Warnings, abi.Diagnostic{Severity: abi.SeverityWarning, Code: CodeNotEvaluated, Pos: pos, Message: message, Fix: fix})
	}
}
