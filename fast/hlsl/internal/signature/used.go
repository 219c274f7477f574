package signature

import "github.com/dxabi/dxabi/fast/abi"

// A touch is a component that is used: which one of a value, and in which copy of the
// value that arrays make.
type touch struct{ copy, component uint32 }

func touches(p *Parameter) (list []touch) {
	for _, component := range p.Used {
		if size := p.Components * max(p.Count, 1); size > 0 {
			list = append(list, touch{component: component % size})
		}
	}
	return list
}

// within gives those touches of a struct that fall in its member v.
func within(outer []touch, v *Value) (list []touch) {
	count := max(v.Count, 1)
	for _, t := range outer {
		if at := t.component - v.Start; t.component >= v.Start && at < v.Components*count {
			list = append(list, touch{t.copy*count + at/v.Components, at % v.Components})
		}
	}
	return list
}

// register gives the row of an element in which a touch falls.
func (v *Value) register(t touch) uint32 {
	row := t.component / uint32(v.Columns)
	if v.Transposed {
		row = t.component
	}
	return t.copy*uint32(v.Rows) + row%uint32(v.Rows)
}

// used gives the columns of an element that are used. As in DXC, all its rows share them.
func (e *element) used() (mask abi.Mask) {
	if e.allUsed {
		return 1<<e.value.Columns - 1
	}
	for _, t := range e.touched {
		column := t.component % uint32(e.value.Columns)
		if e.value.Transposed {
			column = t.component / uint32(e.value.Rows)
		}
		mask |= 1 << column
	}
	return mask
}
