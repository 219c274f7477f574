package main

import (
	"errors"
	"fmt"
	"go/token"
	"slices"

	"github.com/dxabi/dxabi/cmd/dxabi/internal/term"
	"github.com/dxabi/dxabi/cmd/internal/input"
	"github.com/dxabi/dxabi/cmd/internal/project"
	"github.com/dxabi/dxabi/cmd/internal/rootfile"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/check"
	"github.com/dxabi/dxabi/fast/rootsig"
	"github.com/spf13/cobra"
)

// The values of --format and --rootsig-version.
var (
	rootFormats  = []string{"text", "blob", "container"}
	rootVersions = []string{"1.0", "1.1", "1.2"}
)

// A rootsigRun is one use of the rootsig command.
type rootsigRun struct {
	*app
	loader           *input.Loader
	propose          bool
	subobject, macro string
	format, output   string
	versionName      string
	version          abi.RootVersion // zero unless the user chose one
}

func (a *app) rootsigCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rootsig [flags] [PATH...] [-- DXC-ARGS]",
		Short: "Convert a root signature between text and binary, or propose one",
		Long: `Write the root signature that one file holds, as text, serialized or in a shader.
Given several shaders, or one that has none, propose a root signature that
covers them all, within 64 DWORDs and with the narrowest visibility.
` + pathHelp,
		Example: `  dxabi rootsig shader.dxil
  dxabi rootsig --format container -o engine.rso engine.rootsig
  dxabi rootsig common.hlsli -- -T rootsig_1_1 -E SCENE_RS
  dxabi rootsig --define SCENE_RS -o scene_rs.hlsli vs.dxil ps.dxil`,
	}
	r := &rootsigRun{app: a, loader: a.newLoader(cmd)}
	flags := cmd.Flags()
	flags.StringVar(&r.format, "format", "text", "`FORM` to write: text, blob (the contents of RTS0) or container (what CreateRootSignature takes)")
	flags.StringVar(&r.macro, "define", "", "write the text as an HLSL macro called `NAME`")
	flags.BoolVar(&r.propose, "propose", false, "propose a root signature even for one shader that has its own")
	flags.StringVar(&r.subobject, "subobject", "", "take the root signature of a library's subobject `NAME`")
	flags.StringVar(&r.versionName, "rootsig-version", "", "`VERSION` of a text without a version comment, or of a proposal: 1.0, 1.1 (the default) or 1.2")
	flags.StringVarP(&r.output, "output", "o", "", "write to `FILE`")
	completeFlag(cmd, "format", rootFormats...)
	completeFlag(cmd, "rootsig-version", rootVersions...)
	cmd.MarkFlagsMutuallyExclusive("propose", "subobject")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, err := takePaths(cmd, args, r.loader)
		if err != nil {
			return err
		}
		if err := r.checkFlags(); err != nil {
			return usageError{err}
		}
		return r.run(paths)
	}
	return cmd
}

func (r *rootsigRun) checkFlags() error {
	switch {
	case !slices.Contains(rootFormats, r.format):
		return fmt.Errorf("--format is text, blob or container, not %q", r.format)
	case r.macro != "" && (r.format != "text" || !token.IsIdentifier(r.macro)):
		return errors.New("--define takes the name of a macro, and goes with text")
	case r.versionName == "":
		return nil
	case !slices.Contains(rootVersions, r.versionName):
		return fmt.Errorf("--rootsig-version is 1.0, 1.1 or 1.2, not %q", r.versionName)
	}
	return r.version.UnmarshalText([]byte(r.versionName))
}

func (r *rootsigRun) run(paths []string) error {
	rs, err := r.find(paths)
	if list, ok := errors.AsType[abi.Diagnostics](err); ok {
		r.files.Quote(list)
	}
	if err != nil {
		return err
	}
	list := check.Shader(&abi.Shader{RootSignature: rs}, check.Options{})
	r.files.Quote(list)
	r.stderr.Diagnostics(list)
	if list.Err() != nil {
		return errReported
	}
	var data []byte
	switch r.format {
	case "blob":
		data, err = rootsig.Encode(rs)
	case "container":
		data, err = rootfile.Container(rs)
	default:
		data, err = rootfile.Text(rs, r.macro)
	}
	if err != nil {
		return err
	}
	return r.withOutput(r.output, func(out *term.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// find gives the root signature in paths, or proposes one for their shaders.
func (r *rootsigRun) find(paths []string) (*abi.RootSignature, error) {
	if info, err := r.files.Stat(paths[0]); len(paths) == 1 && (paths[0] == "-" || err == nil && !info.IsDir() && !project.Is(paths[0])) {
		data, err := r.files.Read(paths[0])
		if err != nil {
			return nil, err
		}
		if rootfile.IsBlob(data) || rootfile.IsText(data) {
			return rootfile.Read(input.DisplayName(paths[0]), data, r.version)
		}
	}
	shaders, err := r.loadAll(r.loader, paths)
	switch {
	case err != nil:
		return nil, err
	case r.subobject != "":
		return subobjectSignature(shaders, r.subobject)
	case len(shaders) == 1 && shaders[0].RootSignature != nil && !r.propose:
		return placed(shaders[0].RootSignature, shaders[0]), nil
	case !slices.ContainsFunc(shaders, func(s *abi.Shader) bool { return s.Stage != abi.StageNone || len(s.Resources) > 0 }):
		return nil, fmt.Errorf("%s has no shader or resource to propose a root signature for; to read a macro, add -- -T rootsig_1_1 -E NAME", shaders[0].File)
	}
	rs, err := rootsig.Propose(shaders)
	if err == nil && r.version != 0 {
		setVersion(rs, r.version)
	}
	return rs, err
}

func subobjectSignature(shaders []*abi.Shader, name string) (*abi.RootSignature, error) {
	for _, s := range shaders {
		for _, o := range s.Subobjects {
			if o.Name == name && o.RootSignature != nil {
				return placed(o.RootSignature, s), nil
			}
		}
	}
	return nil, fmt.Errorf("no input has a root signature subobject called %q", name)
}

// placed gives rs the file of the shader that it came from, if it has none.
func placed(rs *abi.RootSignature, s *abi.Shader) *abi.RootSignature {
	if rs.Pos.File == "" {
		rs.Pos.File = s.File
	}
	return rs
}

// setVersion changes a proposal's version. Its only flag, DESCRIPTORS_VOLATILE,
// is what version 1.0 implies.
func setVersion(rs *abi.RootSignature, version abi.RootVersion) {
	rs.Version = version
	for _, p := range rs.Parameters {
		for i := range p.Ranges {
			if version == abi.RootVersion10 {
				p.Ranges[i].Flags = 0
			}
		}
	}
}
