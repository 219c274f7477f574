package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dxabi/dxabi/fast/hlsl"
)

// A plan is the files that a run reads, in order, and how to read them.
type plan struct {
	*Loader
	jobs    []job
	batch   bool // a folder or list was read
	options hlsl.Options
	cache   *hlsl.Cache   // nil for a single file
	tables  *sharedTables // likewise
	types   *soughtTypes  // likewise, or if none is asked for
	table   []byte        // the file of -import-binding-table
}

// A job is one file.
type job struct {
	path  string
	found bool      // in a folder, so it may well be no shader
	line  *listLine // the line of a list that names it, if any; path is then unset until that is split
	err   error     // why it cannot be read, if that is known already
}

func (l *Loader) plan(paths []string) (*plan, error) {
	options, err := l.CompilerOptions()
	if err != nil {
		return nil, err
	}
	p := &plan{Loader: l, options: options}
	if options.BindingTable != "" {
		if p.table, err = ReadFile(options.BindingTable, l.Stdin); err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err == nil && info.IsDir():
			p.addFolder(path)
		case err != nil && len(path) > 1 && path[0] == '@':
			p.addList(path[1:])
		default:
			p.jobs = append(p.jobs, job{path: path})
		}
	}
	if l.OneReflection() && len(p.jobs) > 1 {
		return nil, fmt.Errorf("%w: --reflection %s goes with one container; for several, give the extension of the file beside each, such as .refl", ErrUsage, l.Reflection)
	}
	if len(p.jobs) > 1 {
		p.cache, p.tables = new(hlsl.Cache), &sharedTables{uses: map[string]*tableUse{}}
		if len(l.Types) > 0 {
			p.types = new(soughtTypes)
		}
		for i := range p.options.Types {
			p.options.Types[i].Optional = true
		}
	}
	return p, nil
}

// addFolder adds the files under root in lexical order. It leaves out hidden
// folders, such as .git, and does not follow links to folders.
func (p *plan) addFolder(root string) {
	p.batch = true
	root += string(filepath.Separator) // so that root itself may be a link
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			p.jobs = append(p.jobs, job{path: path, err: err})
		case entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case p.reflectionIsExtension() && strings.EqualFold(filepath.Ext(path), p.Reflection):
			// It is read with its container.
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink && isFile(path):
			p.jobs = append(p.jobs, job{path: path, found: true})
		}
		return nil
	})
}

// OneReflection reports whether l.Reflection names one file rather than an extension.
func (l *Loader) OneReflection() bool { return l.Reflection != "" && !l.reflectionIsExtension() }

func (l *Loader) reflectionIsExtension() bool {
	return l.Reflection != "" && l.Reflection == filepath.Ext(l.Reflection)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
