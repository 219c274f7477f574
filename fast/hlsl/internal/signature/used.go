package signature

import "github.com/dxabi/dxabi/fast/abi"

// A usedComponent identifies a component that code reads or writes, by its index in a value
// and by which copy of the value it is in, if that lies in arrays.
type usedComponent struct{ copy, component uint32 }

func usedComponents(p *Parameter) (list []usedComponent) {
	for _, component := range p.Used {
		if size := p.Components * max(p.Count, 1); size > 0 {
			list = append(list, usedComponent{component: component % size})
		}
	}
	return list
}

// within gives the used components of a struct that lie in its member v.
func within(outer []usedComponent, v *Value) (list []usedComponent) {
	count := max(v.Count, 1)
	for _, t := range outer {
		if at := t.component - v.Start; t.component >= v.Start && at < v.Components*count {
			list = append(list, usedComponent{t.copy*count + at/v.Components, at % v.Components})
		}
	}
	return list
}

// register gives the row of an element that holds a used component.
func (v *Value) register(t usedComponent) uint32 {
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
	for _, t := range e.usedComponents {
		column := t.component % uint32(e.value.Columns)
		if e.value.Transposed {
			column = t.component / uint32(e.value.Rows)
		}
		mask |= 1 << column
	}
	return mask
}
