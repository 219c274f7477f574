package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/checker"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/hostgen"
	"github.com/spf13/cobra"
)

// codeStale is the code of the finding of gen --check.
const codeStale abi.Code = "stale-output"

type genFlags struct {
	options                   hostgen.Options
	language, output, renames string
	rootsig                   string
	maps, rename              []string
	check                     bool
}

func (a *app) genCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "gen --lang go|cpp|rust|csharp [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Generate host structs and binding constants",
		Long: `Write one source file with a struct for each buffer and nested type of the
shaders, padded and asserted to have their layout, and with constants for their
registers, root parameters, thread groups, layout hashes and vertex inputs.
` + pathHelp,
		Example: `  dxabi gen --lang go -o shaders.go scene.dxil shadow.dxil
  dxabi gen --lang cpp --map directxmath --namespace gfx -o gfx.h scene.hlsl -- -T ps_6_6
  dxabi gen --lang rust --map glam --map float16_t=half::f16 --type Material shared.h
  dxabi gen --lang csharp --check -o Shaders.g.cs build/shaders
  dxabi gen --lang cpp --asserts-only --include frame.h --rename Frame=gfx::FrameData scene.dxil`,
	}
	loader := a.newLoader(cmd)
	loader.Options.Heap = true
	addTypeFlag(cmd, loader)
	var f genFlags
	flags := cmd.Flags()
	flags.StringVar(&f.language, "lang", "", "the `LANGUAGE`: go, cpp, rust or csharp (default: by the extension of -o)")
	flags.StringVarP(&f.output, "output", "o", "", "write to `FILE`, unless it is up to date")
	flags.BoolVar(&f.check, "check", false, "write nothing, and fail if the file of -o is not up to date")
	flags.StringVar(&f.options.Namespace, "namespace", "", "the `NAME` of the Go package, the C++ or C# namespace, or a Rust module around everything")
	flags.StringVar(&f.options.Prefix, "prefix", "", "start every name with `WORD`, so that files can share a Go package or C# namespace")
	flags.BoolVar(&f.options.QualifyConflicts, "qualify-conflicts", false, "where shaders mean different types by one name, start each with its shader's name")
	flags.StringVar(&f.rootsig, "rootsig", "", "take root parameter indices from the host's root signature in `FILE`: text, serialized, or in a container")
	flags.StringArrayVar(&f.maps, "map", nil, "use your own types: directxmath, glam, numerics, or `HLSL=HOST`[@ALIGN[:SIZE]]; repeatable")
	flags.StringArrayVar(&f.options.Includes, "include", nil, "include this C++ `HEADER`; repeatable")
	flags.BoolVar(&f.options.AssertsOnly, "asserts-only", false, "write only assertions about the C++ structs that you have")
	flags.StringArrayVar(&f.rename, "rename", nil, "with --asserts-only, `TYPE[.MEMBER]=YOURS`, or =- to leave it out; repeatable")
	flags.StringVar(&f.renames, "renames", "", "a `FILE` with one value of --rename on each line")
	completeFlag(cmd, "lang", "go", "cpp", "rust", "csharp")
	completeFlag(cmd, "map", "directxmath", "glam", "numerics")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, loader)
		if err != nil {
			return err
		}
		if err := f.parse(); err != nil {
			return usageError{err}
		}
		if err := a.readRenames(&f); err != nil {
			return err
		}
		if err := a.readHostSignature(&f); err != nil {
			return err
		}
		return a.gen(loader, paths, &f)
	}
	return cmd
}

func (a *app) gen(loader *input.Loader, paths []string, f *genFlags) error {
	shaders, err := a.loadAll(loader, paths)
	if err != nil {
		return err
	}
	source, warnings, err := hostgen.Generate(shaders, f.options)
	switch {
	case errors.Is(err, hostgen.ErrOptions):
		return usageError{err}
	case err != nil:
		return err
	}
	a.stderr.Diagnostics(warnings)
	old, err := readRegular(f.output)
	switch {
	case err == nil && bytes.Equal(bytes.ReplaceAll(abi.DecodeText(old), []byte("\r\n"), []byte("\n")), source):
		return nil // also if a checkout changed its line ends
	case !f.check:
		return a.withOutput(f.output, func(out *term.Writer) error {
			_, err := out.Write(source)
			return err
		})
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	}
	stale := abi.Diagnostic{Code: codeStale, Pos: abi.Position{File: f.output}, Message: "the file is out of date", Fix: "run the same command without --check"}
	if err != nil {
		stale.Message = "the file does not exist"
	}
	return abi.Diagnostics{stale}
}

// readRegular reads a file, but not a device or pipe, which might never end.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return (&input.Files{FS: disk{}}).Read(path) // not through the run's files, since it is no input
}

// parse completes f.options from the other flags.
func (f *genFlags) parse() error {
	if f.options.Language = languageOf(f.language, f.output); f.options.Language == "" && f.options.AssertsOnly {
		f.options.Language = hostgen.CPP
	}
	switch {
	case f.options.Language == "":
		return errors.New("say which language with --lang go, cpp, rust or csharp")
	case f.check && (f.output == "" || f.output == "-"):
		return errors.New("--check needs the file to check: name it with -o")
	case f.options.Language == hostgen.Go && f.options.Namespace == "":
		f.options.Namespace = os.Getenv("GOPACKAGE")
	}
	var presets []hostgen.Mapping // which yield to the user's own
	for _, text := range f.maps {
		if strings.Contains(text, "=") {
			m, err := parseMapping(text)
			if err != nil {
				return err
			}
			f.options.Mappings = append(f.options.Mappings, m)
			continue
		}
		mappings, language, err := hostgen.Preset(text)
		if err != nil {
			return err
		}
		if language != f.options.Language {
			return fmt.Errorf("--map %s is for --lang %s", text, language)
		}
		presets = append(presets, mappings...)
	}
	f.options.Mappings = append(f.options.Mappings, presets...)
	return nil
}

func languageOf(name, output string) hostgen.Language {
	if name == "" {
		switch ext := strings.ToLower(filepath.Ext(output)); ext {
		case ".h", ".hh", ".hpp", ".hxx", ".inl":
			name = "cpp"
		case ".go", ".cpp", ".rs", ".cs":
			name = ext[1:]
		}
	}
	switch name = strings.ToLower(name); name {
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

// readHostSignature fills f.options.RootSignature from --rootsig. It refuses one
// that the runtime would, since a register could be in two of its parameters.
func (a *app) readHostSignature(f *genFlags) (err error) {
	if f.rootsig == "" {
		return nil
	}
	if f.options.RootSignature, err = checker.ReadRootSignature(a.files, f.rootsig, 0); err != nil {
		return err
	}
	return check.Shader(&abi.Shader{RootSignature: f.options.RootSignature}, check.Options{}).Err()
}

// readRenames fills f.options.Names from --renames and then --rename.
func (a *app) readRenames(f *genFlags) error {
	f.options.Names = map[string]string{}
	add := func(text string) bool {
		name, host, ok := strings.Cut(text, "=")
		f.options.Names[strings.TrimSpace(name)] = strings.TrimSpace(host)
		return ok
	}
	if f.renames != "" {
		data, err := a.files.Read(f.renames)
		if err != nil {
			return err
		}
		text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(abi.DecodeText(data)))
		for i, line := range strings.Split(text, "\n") {
			if line, _, _ = strings.Cut(line, "#"); strings.TrimSpace(line) != "" && !add(line) {
				return usageError{fmt.Errorf("%s:%d: want TYPE=YOURS or TYPE.MEMBER=YOURS", f.renames, i+1)}
			}
		}
	}
	for _, text := range f.rename {
		if !add(text) {
			return usageError{fmt.Errorf("--rename %q: want TYPE=YOURS or TYPE.MEMBER=YOURS", text)}
		}
	}
	return nil
}
