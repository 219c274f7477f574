package sema

import (
	"math"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
	"github.com/dxabi/dxabi/fast/hlsl/internal/syntax"
	"github.com/dxabi/dxabi/fast/hlsl/internal/types"
)

// This file has what -spirv changes about declarations. DXC's SPIR-V back end keeps
// resources out of buffers, and gives some globals a block of their own.

// A VulkanResource is what a [Resource] says about its binding under -spirv.
type VulkanResource struct {
	*types.VulkanAttributes
	Role VulkanRole
	// Declared is the type of the variable, with its dimensions. It is nil for a cbuffer or tbuffer.
	Declared *types.Type

	// The first register annotation, if HasRegister is set. Letter is 0 if it has only a space.
	HasRegister bool
	Letter      byte
	Number      uint32
	Space       abi.Space // NoSpace if it names none

	Parts   []*Resource    // of a RoleResourceStruct, in the order of its components
	Default types.Constant // of a RoleSpecConstant
}

// A VulkanRole says what a [Resource] becomes in a SPIR-V module.
type VulkanRole uint8

// The roles.
const (
	RoleDescriptor VulkanRole = iota
	RolePushConstant
	RoleShaderRecord
	RoleSpecConstant
	RoleResourceStruct // a struct of resources, which stands for the first binding of its Parts
)

func (u *Unit) isVulkan() bool { return u.opts.Vulkan != abi.VulkanLayoutNone }

// layoutDecorations are the numbers of the SPIR-V decorations that state an interface.
var layoutDecorations = [...]int64{1, 4, 5, 6, 7, 11, 15, 30, 31, 32, 33, 34, 35, 43}

// vulkanAttributes reads those of a declaration, or gives nil if it has none.
func (u *Unit) vulkanAttributes(list []syntax.Attribute) *types.VulkanAttributes {
	var all *types.VulkanAttributes
	for _, a := range list {
		if a.Namespace == 0 || string(u.text.Bytes(a.Namespace)) != "vk" || u.quiet {
			continue
		}
		if all == nil {
			all = new(types.VulkanAttributes)
		}
		switch name := string(u.text.Bytes(a.Name)); name {
		case "binding":
			u.vulkanNumbers(a, &all.Binding, &all.Set)
		case "counter_binding":
			u.vulkanNumbers(a, &all.CounterBinding)
		case "input_attachment_index":
			u.vulkanNumbers(a, &all.InputAttachment)
		case "constant_id":
			u.vulkanNumbers(a, &all.ConstantID)
		case "location":
			u.vulkanNumbers(a, &all.Location)
		case "index":
			u.vulkanNumbers(a, &all.Index)
		case "offset":
			u.vulkanNumbers(a, &all.Offset)
		case "push_constant":
			all.PushConstant = true
		case "shader_record_ext", "shader_record_nv":
			all.ShaderRecord = true
		case "combinedImageSampler":
			all.Combined = true
		case "builtin":
			all.BuiltIn = true
		case "ext_storage_class":
			all.StorageClass = true
		case "ext_decorate", "ext_decorate_id":
			args := u.attribute(a, u.scope).Args
			if len(args) > 0 && slices.Contains(layoutDecorations[:], args[0].Number) {
				e := u.text.Error(u.pos(a.At), source.CodeVulkanUnsupported, "dxabi does not follow vk::%s with decoration %d, which changes the interface", name, args[0].Number)
				e.Fix = "use the attribute for that purpose, such as vk::location, or give dxabi the compiled module"
			}
		}
	}
	return all
}

// vulkanNumbers reads the arguments of an attribute, of which all but the first are optional.
func (u *Unit) vulkanNumbers(a syntax.Attribute, numbers ...*abi.Optional) {
	args := u.attribute(a, u.scope).Args
	if len(args) == 0 || len(args) > len(numbers) {
		u.text.Error(u.pos(a.At), source.CodeAttribute, "vk::%s cannot take %d arguments", u.text.Bytes(a.Name), len(args))
		return
	}
	for i, arg := range args {
		switch {
		case !arg.IsInt && arg.Undeclared != 0:
			u.text.Error(arg.Pos, source.CodeNotConstant, "this must be a constant number, but %q is not declared: is a -D missing?", u.text.Bytes(arg.Undeclared))
		case !arg.IsInt || arg.Number < 0 || arg.Number > math.MaxUint32:
			u.text.Error(arg.Pos, source.CodeNotConstant, "this must be a constant number that is not negative")
		}
		*numbers[i] = abi.Some(uint32(arg.Number))
	}
}

// bindForVulkan records what a declarator says about r's binding.
func (u *Unit) bindForVulkan(r *Resource, d *declarator) {
	v := &VulkanResource{VulkanAttributes: d.Vulkan.OrNone(), Declared: d.Type, Space: abi.NoSpace}
	r.Vulkan = v
	if len(d.registers) > 0 {
		first := d.registers[0]
		v.HasRegister, v.Letter, v.Number, v.Space = true, first.letter, first.number, first.space
	}
	isBlock := r.Class == abi.ClassCBV
	switch {
	case (v.PushConstant || v.ShaderRecord) && (v.Binding.Valid || !isBlock || v.PushConstant && d.Type == nil):
		u.text.Error(r.Pos, source.CodeAttribute, "push constants and shader records are a struct or a ConstantBuffer<T>, and have no vk::binding")
	case v.PushConstant:
		v.Role = RolePushConstant
	case v.ShaderRecord:
		v.Role = RoleShaderRecord
	}
}

// vulkanUniform declares a variable that the host supplies, and reports whether it has
// done so. It leaves the plain members of buffers to the caller.
func (u *Unit) vulkanUniform(d *declarator) bool {
	attributes, inner := d.Vulkan.OrNone(), d.Innermost()
	switch {
	case attributes.StorageClass:
		u.text.Error(d.Pos, source.CodeVulkanUnsupported, "dxabi does not follow vk::ext_storage_class on a global that is not static")
		u.newGlobal(d, Static)
	case inner.Role() == types.RoleResource:
		buffer := u.buffer
		u.buffer = nil
		u.resource(d, u.newGlobal(d, Uniform))
		u.buffer = buffer
	case attributes.ConstantID.Valid:
		u.specConstant(d)
	case inner.Kind == types.KindObject:
		return false
	case inner.HasObjects() && (u.buffer != nil || !inner.HoldsOnlyResources()):
		e := u.text.Error(d.Pos, source.CodeVulkanUnsupported, "for Vulkan, DXC takes a struct that holds resources only as a global that holds nothing else")
		e.Fix = "declare the resources on their own"
		u.newGlobal(d, Static)
	case attributes.PushConstant, attributes.ShaderRecord:
		if d.Kind != types.KindStruct {
			u.text.Error(d.Pos, source.CodeAttribute, "push constants and shader records must be a struct")
		}
		u.ownBlock(d)
	case inner.HoldsOnlyResources() && u.buffer == nil:
		v := u.ownBlock(d)
		v.Inner = u.splitAll(&splitter{buffer: v.Resource, pos: d.Pos, next: noRegisters}, d.Declared, v.Resource.Name)
		v.Resource.Vulkan.Role, v.Resource.Vulkan.Parts = RoleResourceStruct, v.Inner
	default:
		u.prepareVulkanMember(d)
		return false
	}
	return true
}

// prepareVulkanMember drops the registers that do not place a member of $Globals, and
// notes where among the resources DXC makes that buffer: at its first member.
func (u *Unit) prepareVulkanMember(d *declarator) {
	if u.buffer != nil {
		return
	}
	if d.Vulkan.OrNone().Binding.Valid {
		e := u.text.Error(d.Pos, source.CodeAttribute, "%q is a member of $Globals, so it cannot have a vk::binding", u.text.Bytes(d.Name))
		e.Fix = "bind $Globals with -fvk-bind-globals"
	}
	if len(d.registers) > 0 && d.registers[0].letter == 'c' {
		d.registers = d.registers[:1]
	} else {
		d.registers = nil
	}
	if u.globals.Members == nil {
		u.BeforeGlobals = len(u.Resources) - 1
	}
}

// ownBlock declares a variable as the only member of a buffer that is named after it.
func (u *Unit) ownBlock(d *declarator) *Variable {
	v, r := u.newGlobal(d, Uniform), u.newResource(u.text.Name(d.Name), d.Pos, abi.ClassCBV)
	u.bindForVulkan(r, d)
	r.Members = u.bufferMembers.Make(1)
	r.Members[0] = Member{Field: d.Field, FullName: r.Name}
	v.Resource, v.Member = r, 0
	u.addResource(r)
	return v
}

// specConstant declares a specialization constant, which to the code is a uniform.
func (u *Unit) specConstant(d *declarator) {
	r := u.ownBlock(d).Resource
	r.Vulkan.Role = RoleSpecConstant
	var value []types.Constant
	if d.syntax.Init != nil {
		constant := Variable{Field: d.Field, initial: u.newInitializer(d.syntax.Init, u.scope)}
		constant.Modifiers |= types.Const
		value = u.Value(&constant)
	}
	if len(value) != 1 || d.Kind != types.KindScalar && d.Kind != types.KindEnum || u.Layouts.Stored(d.Scalar).Size() != 4 {
		u.text.Error(d.Pos, source.CodeAttribute, "a specialization constant is a bool, int, uint or float with a constant default value")
		return
	}
	r.Vulkan.Default = value[0]
}

// bufferPointer gives the type vk::BufferPointer<pointee>, whatever its alignment. It is
// a struct that holds an address, and pointee may be incomplete.
func (u *Unit) bufferPointer(pointee *types.Type) *types.Type {
	if t := u.pointers[pointee]; t != nil {
		return t
	}
	t := u.newRecord(u.global, string(append(pointee.AppendName([]byte("vk::BufferPointer<")), '>')), 0)
	t.Record.Pointee = pointee
	t.Record.Finish(u.fields.Copy([]types.Field{{Declared: types.Declared{Type: u.Types.Scalar(types.Uint64)}}}))
	if u.pointers == nil {
		u.pointers = map[*types.Type]*types.Type{}
	}
	u.pointers[pointee] = t
	return t
}

// dereference checks the call of Get, the only method of a vk::BufferPointer. What lies at
// an address is not followed, so any use of the result counts.
func (u *Unit) dereference(pointer *Expr, call *syntax.Expr) *Expr {
	pos := u.pos(call.At)
	t := u.sized(pointer.Type.Record.Pointee, pos)
	u.useAs(t, VulkanRules(u.opts.Vulkan, abi.KindStructuredBuffer), pos)
	return u.unknownOf(t, pos, u.prepend(pointer, u.arguments(call.Args)))
}

// Decides reports whether a condition is a constant, and if so whether it holds.
func (u *Unit) Decides(condition *Expr) (holds, isConstant bool) {
	value, isConstant := u.scalarValue(condition)
	return isConstant && value.IsTrue(), isConstant
}

// viewRules gives the rules of the target for a view whose rules for Direct3D are given.
func (u *Unit) viewRules(view *types.Type, rules abi.Rules) abi.Rules {
	if !u.isVulkan() {
		return rules
	}
	return VulkanRules(u.opts.Vulkan, view.Innermost().Object.Traits().Kind)
}

// VulkanRules gives the rules by which DXC lays out a kind of buffer. A texture buffer
// is a storage buffer, but keeps a constant buffer's rules under Direct3D layout.
func VulkanRules(layout abi.VulkanLayout, kind abi.Kind) abi.Rules {
	uniform, storage := layout.Rules()
	if kind == abi.KindCBuffer || kind == abi.KindTBuffer && layout == abi.VulkanLayoutDX {
		return uniform
	}
	return storage
}
