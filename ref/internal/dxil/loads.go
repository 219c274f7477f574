package dxil

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/ref/internal/bitcode"
)

// Code reads a constant buffer a row at a time, and takes numbers out of the row:
//
//	%handle = call @dx.op.createHandle(57, class, rangeID, index, nonUniform)
//	%row    = call @dx.op.cbufferLoadLegacy.f32(59, %handle, rowIndex)
//	%y      = extractvalue %row, 1
//
// Only a number that is taken out counts as read.

// A load is the reading of one number. If it is dynamic, an amount that is only known at
// run time is added to its offset.
type load struct {
	offset  uint32
	dynamic bool
}

// An index is an integer, split into its constant part and whether it also has a part that is
// only known at run time.
type index struct {
	constant uint32
	dynamic  bool
}

// bufferUse is what function bodies read from the shader's constant buffers.
type bufferUse struct {
	buffers    []*abi.Resource // by range ID
	byVariable map[*bitcode.Variable]*abi.Resource
	loads      map[*abi.Resource][]load
	untraced   bool // a load is from a buffer that could not be identified
}

// newBufferUse pairs the shader's constant buffers, which come first among its resources,
// with the global variables that stand for them in a library.
func (r *reader) newBufferUse(s *abi.Shader) *bufferUse {
	u := &bufferUse{byVariable: map[*bitcode.Variable]*abi.Resource{}, loads: map[*abi.Resource][]load{}}
	list := r.Child(r.Child(r.Child(r.Named("dx.entryPoints"), 0), entryResources), int(abi.ClassCBV))
	for i := 0; i < len(s.Resources) && s.Resources[i].Class == abi.ClassCBV; i++ {
		u.buffers = append(u.buffers, &s.Resources[i])
		if variable := r.VariableOf(r.ValueOf(r.Child(list, i), resourceSymbol)); variable != nil {
			u.byVariable[variable] = &s.Resources[i]
		}
	}
	return u
}

// findLoads adds the loads of one body.
func (c *code) findLoads(u *bufferUse, body bitcode.Body) {
	indexes := map[*bitcode.Instruction]index{}
	for _, in := range body.Instructions {
		indexes[in] = c.evaluate(in, indexes)
	}
	for _, call := range body.Calls {
		if c.is(call, "CBufferLoad") { // Its offsets are those of a layout that DXC no longer has.
			u.untraced = true
		}
	}
	for _, in := range body.Instructions {
		if in.Op != bitcode.OpExtract {
			continue
		}
		for _, call := range c.sources(in.Operands, map[*bitcode.Instruction]bool{}) {
			if !c.is(call, "CBufferLoadLegacy") {
				continue
			}
			// A row holds two, four or eight numbers.
			row := c.Result(call.Callee)
			buffer, fromHeap := c.bufferOf(u, c.Argument(call, 1))
			switch {
			case fromHeap:
			case buffer == nil || row.Kind != bitcode.TypeStruct || in.Member >= row.Len:
				u.untraced = true
			default:
				c.countResults(1, 0)
				at := indexOf(c.Argument(call, 2), indexes)
				u.loads[buffer] = append(u.loads[buffer], load{16*at.constant + in.Member*(16/row.Len), at.dynamic})
			}
		}
	}
}

// sources gives the calls whose results some values may be, looking through phis and selects.
func (c *code) sources(values []bitcode.ValueID, seen map[*bitcode.Instruction]bool) (calls []*bitcode.Call) {
	for pending := values; len(pending) > 0; pending = pending[1:] {
		v := c.Value(pending[0])
		if v.Call != nil {
			calls = append(calls, v.Call)
		}
		if in := v.Instruction; in != nil && in.Op == bitcode.OpChoose && !seen[in] && c.CountSteps(len(in.Operands)) {
			seen[in], pending = true, append(pending, in.Operands...)
		}
	}
	return calls
}

// indexOf gives a value as an index. A value that is defined later, as by the next round
// of a loop, has no constant part.
func indexOf(v bitcode.Value, earlier map[*bitcode.Instruction]index) index {
	if v.IsInteger {
		return index{constant: v.Integer}
	}
	if known, found := earlier[v.Instruction]; found {
		return known
	}
	return index{dynamic: true}
}

// evaluate gives an instruction's result as an index. The row of array[i] is the array's
// first row plus a multiple of i, so the constant part tells the array. DXC: GetCBOffset.
func (c *code) evaluate(in *bitcode.Instruction, earlier map[*bitcode.Instruction]index) index {
	var operands []index
	for _, id := range in.Operands {
		operands = append(operands, indexOf(c.Value(id), earlier))
	}
	a, b := operands[0], operands[len(operands)-1]
	dynamic := a.dynamic || b.dynamic
	switch {
	case in.Op == bitcode.OpChoose:
		least := a
		for _, other := range operands {
			least.constant = min(least.constant, other.constant)
			least.dynamic = least.dynamic || other != a
		}
		return least
	case in.Op == bitcode.OpAdd:
		return index{a.constant + b.constant, dynamic}
	case in.Op == bitcode.OpOr: // The optimizer writes an addition as an or where no bit carries.
		return index{a.constant | b.constant, dynamic}
	case in.Op == bitcode.OpSubtract && dynamic:
		return index{a.constant, true}
	case in.Op == bitcode.OpSubtract:
		return index{a.constant - b.constant, false}
	case in.Op == bitcode.OpMultiply && !dynamic:
		return index{a.constant * b.constant, false}
	case in.Op == bitcode.OpShiftLeft && !dynamic:
		return index{a.constant << b.constant, false}
	}
	return index{dynamic: true}
}

// bufferOf follows a handle, through at most four values, back to where it is made. It
// gives nil if that does not tell which constant buffer it stands for.
func (c *code) bufferOf(u *bufferUse, handle bitcode.Value) (buffer *abi.Resource, fromHeap bool) {
	for range 4 {
		if variable := c.VariableOf(handle); variable != nil {
			return u.byVariable[variable], false
		}
		switch call := handle.Call; {
		case c.is(call, "AnnotateHandle"), c.is(call, "CreateHandleForLib"):
			handle = c.Argument(call, 1)
		case c.is(call, "CreateHandleFromHeap"):
			return nil, true
		case c.is(call, "CreateHandle"): // before shader model 6.6
			if id := c.Argument(call, 2); id.IsInteger && int64(id.Integer) < int64(len(u.buffers)) {
				return u.buffers[id.Integer], false
			}
		case c.is(call, "CreateHandleFromBinding"):
			return c.bufferAt(u, c.Argument(call, 1).Elements), false
		}
	}
	return nil, false
}

// bufferAt gives the constant buffer of a binding, which is {first last space class}.
func (c *code) bufferAt(u *bufferUse, binding []bitcode.ValueID) *abi.Resource {
	if len(binding) != 4 {
		return nil
	}
	first, space := c.Value(binding[0]), c.Value(binding[2])
	for _, buffer := range u.buffers {
		if first.IsInteger && space.IsInteger && buffer.Register == abi.Register(first.Integer) && buffer.Space == abi.Space(space.Integer) {
			return buffer
		}
	}
	return nil
}
