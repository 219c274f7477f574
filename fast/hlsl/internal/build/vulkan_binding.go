package build

import (
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/sema"
	"github.com/dxabi/dxabi/fast/hlsl/internal/source"
)

// A binder assigns sets and bindings as DXC's decorateResourceBindings does: first those
// that attributes give, then those from registers, and then the lowest that are free.
// Nothing stops two from being given the same one, and unused resources keep theirs.
type binder struct {
	*Builder
	*Vulkan
	defaultSet uint32
	flattens   bool // an array takes a binding for each element
	taken      map[Slot]bool
	searched   map[search]uint32 // no run that is wanted starts below this binding
}

type search struct {
	from  Slot
	count uint32
}

// A variable is something that takes a binding: a resource, or the counter of one.
type variable struct {
	*sema.Resource
	declared  *sema.VulkanResource
	isCounter bool
}

// variables lists them in the order in which DXC makes them.
func (b *Builder) variables(w *codeWalk) (list []variable) {
	declared := slices.Insert(slices.Clone(b.unit.Resources[1:]), b.unit.BeforeGlobals, b.unit.Resources[0])
	for _, r := range declared {
		if r.Buffer != nil || !b.isDescriptor(r) {
			continue
		}
		list = append(list, variable{r, vulkanOf(r), false})
		if r.Type != nil && countsAlways(r.Type) {
			list = append(list, variable{r, vulkanOf(r), true})
		}
	}
	for _, r := range w.counters {
		list = append(list, variable{r, vulkanOf(r), true})
	}
	return list
}

func (b *Builder) assignBindings(w *codeWalk, heaps []heapResource) {
	d := binder{Builder: b, Vulkan: b.opts.Vulkan, taken: map[Slot]bool{}, searched: map[search]uint32{}}
	if b.opts.Registers.HasAutoBindingSpace {
		d.defaultSet = uint32(b.opts.Registers.AutoBindingSpace)
	}
	list := b.variables(w)
	d.flattens = d.FlattenArrays || slices.ContainsFunc(list, func(v variable) bool { return v.declared.Role == sema.RoleResourceStruct })
	var total int64
	for _, v := range list {
		total += int64(d.width(v)) - 1
		if total > abi.MaxSourceResources {
			b.text.Error(v.Pos, source.CodeSourceLimit, "with their arrays flattened there are more than %d resources, which is the limit", abi.MaxSourceResources)
			return
		}
	}
	if d.Registers != nil {
		d.bindByFlags(list, heaps)
	} else {
		d.bindBySource(list)
	}
	d.bindHeaps(heaps, w.heapCounters)
}

// width gives how many bindings v takes.
func (d *binder) width(v variable) uint32 {
	if !d.flattens || v.isCounter || v.declared.Declared == nil || v.Count == abi.Unbounded {
		return 1
	}
	return uint32(v.declared.Declared.Components())
}

// set gives the set that v's attribute or register names.
func (d *binder) set(v variable) uint32 {
	switch {
	case v.declared.Set.Valid:
		return v.declared.Set.Value
	case !v.declared.Binding.Valid && v.declared.Space != abi.NoSpace:
		return uint32(v.declared.Space)
	}
	return d.defaultSet
}

func (d *binder) shift(letter byte, set uint32) uint32 {
	amount, found := d.Shifts[RegisterKey{Letter: letter, Space: abi.Space(set)}]
	if !found {
		return d.Shifts[RegisterKey{Letter: letter, Space: abi.NoSpace}]
	}
	return amount
}

func (d *binder) bind(v variable, at Slot, how abi.Binding) {
	out := &d.shader.Resources[v.Index]
	switch {
	case !v.isCounter:
		out.Vulkan.Set, out.Vulkan.Binding, out.Binding = at.Set, at.Binding, how
	case out.Counter || d.KeepUnused || d.isHeader: // Otherwise the optimizer removes it.
		out.Vulkan.CounterBinding = abi.Some(at.Binding)
	}
}

func (d *binder) take(at Slot, count uint32) Slot {
	for i := range count {
		d.taken[Slot{at.Set, at.Binding + i}] = true
	}
	return at
}

// takeFree takes the first run of count free bindings from a slot on.
func (d *binder) takeFree(from Slot, count uint32) Slot {
	start := max(from.Binding, d.searched[search{from, count}])
	for free := uint32(0); free < count; {
		if d.taken[Slot{from.Set, start + free}] {
			start, free = start+free+1, 0
		} else {
			free++
		}
	}
	d.searched[search{from, count}] = start
	return d.take(Slot{from.Set, start}, count)
}

func (d *binder) bindBySource(list []variable) {
	for _, at := range d.Heaps {
		if at != nil {
			d.take(*at, 1)
		}
	}
	var automatic []variable
	for _, v := range list {
		at := Slot{Set: d.set(v)}
		switch declared := v.declared; {
		case v.isCounter && declared.CounterBinding.Valid:
			at.Binding = declared.CounterBinding.Value
		case v.isCounter, !declared.Binding.Valid && declared.Letter == 0:
			automatic = append(automatic, v)
			continue
		case declared.Binding.Valid:
			at.Binding = declared.Binding.Value
		case declared.Letter == 's' && declared.Combined: // It must get the same binding as its texture.
			at.Binding = declared.Number + d.shift('t', at.Set)
		default:
			at.Binding = declared.Number + d.shift(declared.Letter, at.Set)
		}
		d.bind(v, d.take(at, d.width(v)), abi.BindingExplicit)
	}
	for _, v := range automatic {
		d.bindAutomatically(v)
	}
}

func (d *binder) bindAutomatically(v variable) {
	at, isBound := Slot{Set: d.set(v)}, d.Globals != nil && v.Resource == d.unit.Resources[0]
	if isBound {
		at = *d.Globals
	}
	letter := impliedLetter(v)
	shift := d.shift(letter, at.Set)
	if d.AutoShift {
		at.Binding += shift
	}
	if isBound { // DXC does not keep others from taking it too.
		d.bind(v, at, abi.BindingExplicit)
		return
	}
	at = d.takeFree(at, d.width(v))
	d.bind(v, at, abi.BindingPredicted)
	if shift != 0 && !d.AutoShift && !d.shader.Resources[v.Index].Unused {
		w := d.text.Warn(v.Pos, source.CodeShiftMissed, "%q has no register, so -fvk-%c-shift does not apply to it, and it takes binding %d", v.Name, letter, at.Binding)
		w.Fix = "give it a register, or add -fvk-auto-shift-bindings"
	}
}

// impliedLetter gives the register that DXC takes v to have for -fvk-auto-shift-bindings,
// or 0 for the kinds that it overlooks.
func impliedLetter(v variable) byte {
	switch {
	case v.isCounter, v.declared.Role == sema.RoleResourceStruct:
		return 0
	case v.Type == nil:
	case v.Type.Object.IsVulkanOnly(), kindOf(v.Resource) == abi.KindTBuffer, kindOf(v.Resource) == abi.KindRTAccelerationStructure:
		return 0
	}
	return v.Class.Letter()
}

// bindByFlags applies -fvk-bind-register, under which every resource needs a register and a flag.
func (d *binder) bindByFlags(list []variable, heaps []heapResource) {
	for _, v := range list {
		key := RegisterKey{v.declared.Letter, v.declared.Space, v.declared.Number}
		if key.Space == abi.NoSpace {
			key.Space = abi.Space(d.defaultSet)
		}
		at, found := d.Registers[key]
		isGlobals := v.Resource == d.unit.Resources[0]
		var fix string
		switch {
		case isGlobals && d.Globals != nil:
			at = *d.Globals
		case isGlobals:
			fix = "add -fvk-bind-globals BINDING SET"
		case v.isCounter:
			fix = "bind with attributes or shifts instead: DXC cannot bind a counter under this flag"
		case v.declared.Letter == 0:
			fix = "give it a register"
		case !found:
			fix = fmt.Sprintf("add -fvk-bind-register %c%d %d BINDING SET", key.Letter, key.Number, key.Space)
		}
		if fix != "" {
			d.text.Error(v.Pos, source.CodeVulkanUnbound, "with -fvk-bind-register every resource needs a flag, and none binds all of %q", v.Name).Fix = fix
		}
		d.bind(v, at, abi.BindingExplicit)
	}
	for _, h := range heaps {
		if d.Heaps[h.heap] == nil {
			e := d.text.Error(h.pos, source.CodeVulkanUnbound, "with -fvk-bind-register every resource needs a flag, and none binds %s", h.Name)
			e.Fix = "add -fvk-bind-resource-heap or -fvk-bind-sampler-heap"
		}
	}
}

// bindHeaps gives each heap that the code names the first free binding of set 0, unless a flag binds it.
func (d *binder) bindHeaps(heaps []heapResource, hasCounters bool) {
	needed := [numHeaps]bool{CounterHeap: hasCounters}
	for _, h := range heaps {
		needed[h.heap] = true
	}
	var slots [numHeaps]Slot
	for heap, bound := range d.Heaps {
		if bound != nil {
			slots[heap] = *bound
		} else if needed[heap] {
			slots[heap] = d.takeFree(Slot{}, 1)
		}
	}
	for i := range heaps {
		h := &heaps[i]
		h.Vulkan.Set, h.Vulkan.Binding, h.Binding = slots[h.heap].Set, slots[h.heap].Binding, abi.BindingPredicted
		if d.Heaps[h.heap] != nil {
			h.Binding = abi.BindingExplicit
		}
		if !h.Counter {
			continue
		}
		h.Vulkan.CounterBinding = abi.Some(slots[CounterHeap].Binding)
		if slots[CounterHeap].Set != h.Vulkan.Set {
			e := d.text.Error(h.pos, source.CodeVulkanUnsupported, "dxabi does not follow a -fvk-bind-counter-heap in another set than the resource heap")
			e.Fix = "bind both heaps in one set"
		}
	}
}
