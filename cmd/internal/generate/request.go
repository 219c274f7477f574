// Package generate is the part of "dxabi gen" that every front end needs: it turns
// settings as a user types them into the options of package hostgen, reads the
// shaders with what their project says of them, and returns the files.
package generate

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hostgen"
)

// A Request is what to generate. The fields beside Options are the text of gen's
// flags, and fill in the options of the same meaning.
type Request struct {
	hostgen.Options

	Lang     string   // the language or an alias such as "c++"; if empty, Output's extension tells
	Output   string   // the name of the file, or with Split of the folder; may be empty
	Split    bool     // one file for each source file
	Contents string   // all, types or bindings
	Maps     []string // presets, and mappings as HLSL=HOST[@ALIGN[:SIZE]]
	Rename   []string // NAME=YOURS
	Renames  string   // the path of a file with one such pair on each line
	Rootsig  string   // the path of the host's root signature
}

// Language gives the language that r asks for, or "" if it does not say.
func (r *Request) Language() hostgen.Language {
	language := languageOf(r.Lang, r.Output)
	if language == "" && r.AssertsOnly {
		return hostgen.CPP
	}
	return language
}

// options gives the options without those that come from files.
func (r *Request) options() (hostgen.Options, error) {
	options := r.Options
	options.Language = r.Language()
	if options.Language == "" {
		return options, errors.New("say which language with --lang go, cpp, rust or csharp")
	}
	if r.Contents != "all" {
		options.Content = hostgen.Content(r.Contents)
	}
	var own, presets []hostgen.Mapping
	for _, text := range r.Maps {
		if strings.Contains(text, "=") {
			m, err := parseMapping(text)
			if err != nil {
				return options, err
			}
			own = append(own, m)
			continue
		}
		mappings, language, err := hostgen.Preset(text)
		if err != nil {
			return options, err
		}
		if language != options.Language {
			return options, fmt.Errorf("--map %s is for --lang %s", text, language)
		}
		presets = append(presets, mappings...)
	}
	options.Mappings = append(own, presets...) // The first that fits is used.
	return options, nil
}

func languageOf(name, output string) hostgen.Language {
	if name == "" {
		switch ext := strings.ToLower(path.Ext(output)); ext {
		case ".h", ".hh", ".hpp", ".hxx", ".inl":
			name = "cpp"
		case ".go", ".cpp", ".rs", ".cs":
			name = ext[1:]
		}
	}
	name = strings.ToLower(name)
	switch name {
	case "c++":
		return hostgen.CPP
	case "rs":
		return hostgen.Rust
	case "cs", "c#":
		return hostgen.CSharp
	}
	return hostgen.Language(name)
}

// parseMapping reads HLSL=HOST[@ALIGN[:SIZE]].
func parseMapping(text string) (hostgen.Mapping, error) {
	hlsl, rest, _ := strings.Cut(text, "=")
	host, measures, measured := strings.Cut(rest, "@")
	m := hostgen.Mapping{HLSL: strings.Join(strings.Fields(hlsl), " "), Host: strings.TrimSpace(host)}
	if !measured {
		return m, nil
	}
	alignText, sizeText, sized := strings.Cut(measures, ":")
	align, alignErr := strconv.ParseUint(alignText, 10, 32)
	size, sizeErr := strconv.ParseUint(sizeText, 10, 32)
	if alignErr != nil || sized && sizeErr != nil {
		return m, fmt.Errorf("--map %q: after @ comes ALIGN or ALIGN:SIZE, in bytes", text)
	}
	m.Align, m.Size = uint32(align), uint32(size)
	return m, nil
}

// readNames gives the pairs of the file Renames, and then those of Rename.
func (r *Request) readNames(files *input.Files) (map[string]string, error) {
	names := map[string]string{}
	add := func(text string) bool {
		name, host, ok := strings.Cut(text, "=")
		names[strings.TrimSpace(name)] = strings.TrimSpace(host)
		return ok
	}
	if r.Renames != "" {
		data, err := files.Read(r.Renames)
		if err != nil {
			return nil, err
		}
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(abi.DecodeText(data)))
		for i, line := range strings.Split(text, "\n") {
			pair, _, _ := strings.Cut(line, "#")
			if strings.TrimSpace(pair) != "" && !add(pair) {
				return nil, mistake{fmt.Errorf("%s:%d: want TYPE=YOURS or TYPE.MEMBER=YOURS", r.Renames, i+1)}
			}
		}
	}
	for _, text := range r.Rename {
		if !add(text) {
			return nil, mistake{fmt.Errorf("--rename %q: want TYPE=YOURS or TYPE.MEMBER=YOURS", text)}
		}
	}
	return names, nil
}

// A mistake is an error in a request. It matches [input.ErrUsage].
type mistake struct{ error }

func (m mistake) Is(target error) bool { return target == input.ErrUsage }
