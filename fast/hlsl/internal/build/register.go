package build

import (
	"errors"
	"io/fs"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/bindtable"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/resource"
)

// loseRegisters reproduces how DXC loses the register of a resource that is declared inside a
// buffer. DXC stores that register under the buffer's index, but renumbers the buffers when it
// drops the unused ones, starting with an empty $Globals.
func (b *Builder) loseRegisters() {
	isUsed := func(r *sema.Resource) bool { return r.Index >= 0 && !b.shader.Resources[r.Index].Unused }
	holdsUsed := map[*sema.Resource]bool{}
	for _, r := range b.declared {
		if r.Buffer != nil && isUsed(r) {
			holdsUsed[r.Buffer] = true
		}
	}
	if len(holdsUsed) == 0 {
		return
	}
	renumbered, dropped := map[*sema.Resource]bool{}, false
	for _, r := range b.unit.Resources {
		if kind := kindOf(r); r.Buffer == nil && (kind == abi.KindCBuffer || kind == abi.KindTBuffer) {
			renumbered[r], dropped = dropped, dropped || !isUsed(r) && !holdsUsed[r]
		}
	}
	for i, r := range b.declared {
		if renumbered[r.Buffer] && r.Register != abi.NoRegister {
			b.shader.Resources[i].Register = abi.NoRegister
			w := b.text.Warn(r.Pos, source.CodeRegisterIgnored, "DXC loses the register of %q, since it is declared inside %q", r.Name, r.Buffer.Name)
			w.Fix = "declare it outside the buffer"
		}
	}
}

func (b *Builder) assignRegisters() {
	b.loseRegisters()
	resources := b.shader.Resources
	b.places = b.places[:0]
	for _, r := range b.declared {
		b.places = append(b.places, r.Pos)
	}
	if b.readTable() {
		b.text.Add(b.table.Apply(resources)...)
	}
	opts := b.opts.Registers
	opts.Library = b.opts.Stage == abi.StageLibrary || b.isHeader // which has no order of use to predict from
	for _, conflict := range b.assigner.Assign(resources, opts) {
		noRoom := conflict.Code == resource.CodeNoRoom || conflict.Code == resource.CodeTwoUnbounded
		allowed := b.opts.AllowUnassigned && noRoom && resources[conflict.Resource].Register == abi.NoRegister
		if !allowed && !b.isHeader && !b.text.Full() {
			b.text.Add(b.text.Locate(conflict.Diagnostic(resources), 0, b.places))
		}
	}
}

// readTable reads the binding table, and reports whether there is a good one.
func (b *Builder) readTable() bool {
	var found abi.Diagnostics
	switch file, macro := b.opts.BindingTable, b.opts.BindingTableDefine; {
	case macro != "":
		tokens, ok := b.macro(macro, "-binding-table-define")
		if !ok {
			return false
		}
		b.spelling = b.text.AppendString(b.spelling[:0], tokens)
		found, _ = b.table.Parse(macro, b.spelling, bindtable.Strict)
	case b.opts.ParsedBindingTable != nil:
		b.table.SetMatching(b.opts.ParsedBindingTable, b.shader.Resources)
	case file != "":
		data, err := fs.ReadFile(b.opts.Files, file)
		if err != nil {
			if pathError, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathError.Err
			}
			b.text.Error(0, source.CodeTableUnreadable, "cannot read the binding table %q: %v", file, err)
			return false
		}
		found, _ = b.table.Parse(file, data, bindtable.Spreadsheet)
	default:
		return false
	}
	b.text.Add(found...)
	return found.Err() == nil
}
