package survey

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/fast/abi"
)

// maxIncludeDirs is how many include folders are worked out for one entry.
const maxIncludeDirs = 32

var missingHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^'(.+)' file not found`) })

func (e *entry) args() (args []string) {
	for _, dir := range e.includeDirs {
		args = append(args, "-I", dir)
	}
	return append(args, e.flags...)
}

// read reads the shaders of entries, and notes in each how that went.
func (s *surveyor) read(entries []*entry) {
	var shaders []*project.Shader
	owners := map[*project.Shader]*entry{}
	for _, e := range entries {
		e.failure, e.failures, e.missingInclude = "", 0, nil
		listed := e.listed
		if listed == nil {
			listed = []*project.Shader{{File: e.file}}
			if e.profile != "" {
				listed[0].Own = []string{"-T", e.profile, "-E", e.name}
			}
		}
		for _, original := range listed {
			shader := *original
			shader.Common = slices.Concat(shader.Common, e.args())
			shaders, owners[&shader] = append(shaders, &shader), e
		}
	}
	loader := input.Loader{Files: s.loader.Files, Progress: s.loader.Progress, Listed: shaders}
	input.Each(&loader, nil, func(r input.Result) input.Result {
		r.Shader = nil
		return r
	}, func(r input.Result) error { // Each fails only if there is no shader to read.
		e := owners[r.Listed]
		if e == nil {
			return nil
		}
		e.includes = r.Includes
		i := slices.IndexFunc(r.Diagnostics, func(d abi.Diagnostic) bool { return d.Severity == abi.SeverityError })
		if i < 0 && e.profile != "" { // DXC refuses such a type even where the interface does not have it.
			i = slices.IndexFunc(r.Diagnostics, func(d abi.Diagnostic) bool { return strings.HasSuffix(d.Message, "needs -enable-16bit-types") })
		}
		if i < 0 {
			return nil
		}
		d := &r.Diagnostics[i]
		e.failures++
		if e.failure == "" {
			e.failure = strings.TrimPrefix(d.Pos.String()+": "+d.Message, ": ")
		}
		if e.missingInclude == nil && s.includeDirFor(e, d) != "" {
			e.missingInclude = d
		}
		return nil
	})
}

// readWithIncludes reads entries, and adds include folders to them for as long as that helps.
func (s *surveyor) readWithIncludes(entries []*entry) {
	for len(entries) > 0 {
		s.read(entries)
		var again []*entry
		for _, e := range entries {
			if e.missingInclude != nil && len(e.includeDirs) < maxIncludeDirs {
				e.includeDirs, again = append(e.includeDirs, s.includeDirFor(e, e.missingInclude)), append(again, e)
			}
		}
		entries = again
	}
}

// includeDirFor gives a further folder in which the #include that d is about would succeed, or "".
func (s *surveyor) includeDirFor(e *entry, d *abi.Diagnostic) string {
	match := missingHeader().FindStringSubmatch(d.Message)
	if match == nil {
		return ""
	}
	relative, ups := path.Clean(strings.ReplaceAll(match[1], `\`, "/")), 0
	for strings.HasPrefix(relative, "../") {
		relative, ups = relative[len("../"):], ups+1
	}
	dir := s.folderOf(relative, d.Pos.File)
	for ; ups > 0 && dir != ""; ups-- { // Any folder that deep leads to the file.
		dir = s.subfolderOf(dir)
	}
	if slices.Contains(e.includeDirs, dir) {
		return ""
	}
	return dir
}

// subfolderOf gives the first folder in dir that is not hidden, or "".
func (s *surveyor) subfolderOf(dir string) string {
	entries, _ := s.loader.Files.ReadDir(dir) // The walk has reported a failure.
	for _, e := range entries {
		if e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
			return path.Join(dir, e.Name())
		}
	}
	return ""
}

// folderOf gives the folder from which a relative path leads to a file of the tree, in any
// letter case, or "". Of several it takes the nearest to another file.
func (s *surveyor) folderOf(relative, near string) (best string) {
	relative = strings.ToLower(path.Clean(relative))
	bestScore := 0
	for _, file := range s.byName[path.Base(relative)] {
		if !strings.HasSuffix("/"+strings.ToLower(file), "/"+relative) {
			continue
		}
		dir := file
		for range strings.Count(relative, "/") + 1 {
			dir = path.Dir(dir)
		}
		// A longer common start counts for most, and then a shorter path.
		if score := 1000*len(commonFolders(dir+"/", near)) - strings.Count(dir, "/"); best == "" || score > bestScore {
			best, bestScore = dir, score
		}
	}
	return best
}

// commonFolders gives the longest start of two paths that ends in a slash.
func commonFolders(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:strings.LastIndexByte(a[:n], '/')+1]
}

// A remedy is a change that a shader may need in order to be read.
type remedy struct {
	flags []string
	model string
	alone bool // drop the -spirv with which the entry point was first tried
}

// remedies are tried in order on an entry point that fails.
var remedies = []remedy{
	{flags: []string{"-enable-16bit-types"}},
	{flags: []string{"-HV", "2018"}},
	{flags: []string{"-enable-16bit-types", "-HV", "2018"}},
	{flags: []string{"-spirv"}},
	{flags: []string{"-enable-16bit-types"}, model: "6_9"},
	{flags: []string{"-Gec"}},
	{flags: []string{"-spirv", "-enable-16bit-types"}},
	{alone: true},
	{flags: []string{"-enable-16bit-types"}, alone: true},
}

// tryEntryPoints reads entry points, with a remedy where they need one. Those that still
// fail keep their first failure.
func (s *surveyor) tryEntryPoints(entries []*entry) {
	s.readWithIncludes(entries)
	for _, r := range remedies {
		if !s.knowsVulkan && slices.Contains(r.flags, "-spirv") {
			continue
		}
		var failing, trials []*entry
		for _, e := range entries {
			if e.failures == 0 {
				continue
			}
			trial := *e
			trial.flags = r.flags
			if !r.alone {
				trial.flags = slices.Compact(slices.Concat(e.flags, r.flags))
			}
			if prefix, _, _ := strings.Cut(e.profile, "_"); r.model != "" {
				trial.profile = prefix + "_" + r.model
			}
			failing, trials = append(failing, e), append(trials, &trial)
		}
		s.readWithIncludes(trials)
		for i, trial := range trials {
			if trial.failures == 0 {
				*failing[i] = *trial
			}
		}
	}
}
