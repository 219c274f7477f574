package build

import (
	"errors"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// rootSignatureOf gives the root signature in a function's attribute, or nil.
func (b *Builder) rootSignatureOf(fn *sema.Function) *abi.RootSignature {
	if b.opts.Vulkan != nil {
		return nil
	}
	attribute := b.unit.Attribute(fn, "RootSignature")
	switch {
	case attribute.Pos == 0:
		return nil
	case len(attribute.Args) == 1 && attribute.Args[0].Undeclared != 0:
		b.notConstant(attribute.Args[0], "a string")
		return nil
	case len(attribute.Args) != 1 || attribute.Args[0].Text == nil:
		b.text.Error(attribute.Pos, source.CodeAttribute, "RootSignature takes one string")
		return nil
	}
	return b.rootSignature(attribute.Args[0].Text, rootsig.ScopeGlobal)
}

func (b *Builder) rootSignatureDefine() {
	scope := rootsig.ScopeGlobal
	if b.isHeader {
		scope = rootsig.ScopeAny
	} else if !b.text.IsMacro(b.opts.RootSignatureDefine) { // a build gives one flag to all its shaders
		b.text.Warn(0, source.CodeMacroMissing, "the macro %q is not defined, so -rootsig-define has no effect", b.opts.RootSignatureDefine)
		return
	}
	if tokens, ok := b.macro(b.opts.RootSignatureDefine, "the root signature"); ok {
		b.shader.RootSignature = b.rootSignature(tokens, scope)
	}
}

// macro gives the expansion of a macro that an option names.
func (b *Builder) macro(name, purpose string) ([]pp.Token, bool) {
	tokens, defined, found := b.text.ExpandMacro(name)
	b.text.Add(found...)
	if !defined {
		b.text.Error(0, source.CodeMacroMissing, "the macro %q, for %s, is not defined or takes parameters", name, purpose)
	}
	return tokens, defined && found.Err() == nil
}

// rootSignature reads and validates the root signature that tokens spell.
func (b *Builder) rootSignature(tokens []pp.Token, scope rootsig.Scope) *abi.RootSignature {
	b.spelling, b.places = b.text.AppendString(b.spelling[:0], tokens), b.places[:0]
	b.bytePlaces = b.text.AppendStringPositions(b.bytePlaces[:0], tokens)
	locate := func(offset int) abi.Position {
		pos := b.bytePlaces[min(offset, len(b.spelling))]
		b.places = append(b.places, pos)
		return b.text.Position(pos)
	}
	rs, err := rootsig.Parse(string(b.spelling), rootsig.ParseOptions{Version: b.opts.RootSignatureVersion, Scope: scope, Locate: locate})
	if err == nil {
		err = rootsig.Validate(rs).Err() // its warnings are for package check to give
	}
	if found, ok := errors.AsType[abi.Diagnostics](err); ok {
		for _, d := range found {
			b.text.Add(b.text.Locate(d, 0, b.places))
		}
	}
	return rs
}
