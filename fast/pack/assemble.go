package pack

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dxabi/dxabi/fast/internal/shape"
)

// longRun is the length from which the runtime's copy beats a loop over blocks.
const longRun = 512

// assemble turns moves into as few operations as it can, in the order of the
// buffer. BenchmarkPack measures the gain of each kind of merging.
func (p *program) assemble(moves []move, valueSize int) error {
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.dst, b.dst) })
	runs, err := p.merge(moves)
	if err != nil {
		return err
	}
	if len(runs) == 1 && runs[0].size == p.stride {
		p.emit(runs[0]) // a slice of such values may be one copy
		return nil
	}
	end := 0
	for i, run := range runs {
		p.zero(end, run.dst)
		next := p.size
		if i+1 < len(runs) {
			next = runs[i+1].dst
		}
		if run.kind == opCopy {
			p.copy(run, next)
		} else {
			p.emit(run)
		}
		last := &p.ops[len(p.ops)-1]
		end = last.dst + last.total
	}
	p.zero(end, p.size)
	p.tabulate(valueSize)
	return nil
}

// merge joins the copies that are neighbours on both sides, and the bitfields
// that share an integer.
func (p *program) merge(moves []move) ([]op, error) {
	var runs []op
	for i, m := range moves {
		if m.dst+int64(m.size) > int64(p.size) {
			return nil, fmt.Errorf("pack: %w: %q ends past the %d bytes of %q", ErrNoLayout, m.member, p.size, p.name)
		}
		next, last := op{kind: m.kind, dst: int(m.dst), src: m.src, size: m.size, count: 1}, &op{kind: opZero}
		if i > 0 {
			last = &runs[len(runs)-1]
		}
		if m.kind == opBits {
			m.bits.src = m.src
			next.bitfields = []bitfield{m.bits}
		}
		switch end := last.dst + last.size; {
		case next.kind == opBits && last.kind == opBits && next.dst == last.dst && next.size == last.size:
			last.bitfields = append(last.bitfields, m.bits)
		case next.dst < end:
			return nil, fmt.Errorf("pack: %w: %q overlaps %q", ErrNoLayout, m.member, moves[i-1].member)
		case next.kind == opCopy && last.kind == opCopy && next.dst == end && next.src == last.src+last.size:
			last.size += next.size
		default:
			runs = append(runs, next)
		}
	}
	return runs, nil
}

// copy emits the cheapest operations that have the effect of the copy o. What follows o starts at
// next, and the bytes before that are padding.
func (p *program) copy(o op, next int) {
	tail := o.size % shape.Row
	padding := (shape.Row - tail) % shape.Row
	canPad := tail%4 == 0 && o.dst+o.size+padding <= next
	switch lead := -o.dst & (shape.Row - 1); {
	case lead > 0 && o.size >= lead+blockSize: // rows that straddle cache lines are slow to store
		p.emit(op{kind: opCopy, dst: o.dst, src: o.src, size: lead, count: 1})
		p.copy(op{kind: opCopy, dst: o.dst + lead, src: o.src + lead, size: o.size - lead, count: 1}, next)
		return
	case canPad && o.size <= 4*maxPadded:
		o.kind, o.size = opKind(o.size/4), o.size+padding
	case canPad && padding > 0:
		head := o.size - tail
		p.copy(op{kind: opCopy, dst: o.dst, src: o.src, size: head, count: 1}, next)
		o = op{kind: opKind(tail / 4), dst: o.dst + head, src: o.src + head, size: shape.Row, count: 1}
	case o.size >= longRun || o.size < blockSize:
	case o.size%blockSize == 0:
		o.kind = opBlocks
	default:
		head := o.size &^ (blockSize - 1)
		p.emit(op{kind: opBlocks, dst: o.dst, src: o.src, size: head, count: 1})
		p.copy(op{kind: opCopy, dst: o.dst + head, src: o.src + head, size: o.size - head, count: 1}, next)
		return
	}
	p.emit(o)
}

func (p *program) zero(from, to int) {
	if from < to {
		p.emit(op{kind: opZero, dst: from, size: to - from, count: 1})
	}
}

// emit appends o. If o only repeats the previous operation, as for the elements of an
// array, it raises that one's count instead.
func (p *program) emit(o op) {
	if n := len(p.ops); n > 0 && o.kind.repeats() {
		last := &p.ops[n-1]
		if last.kind == o.kind && last.size == o.size && (last.count == 1 || o.src == last.src+last.count*last.step) {
			last.step = (o.src - last.src) / last.count
			last.count, last.total = last.count+1, last.total+o.size
			return
		}
	}
	o.total = o.size
	p.ops = append(p.ops, o)
}

// tabulate turns each stretch of short operations into one table, since choosing
// an operation costs more than writing a row.
func (p *program) tabulate(valueSize int) {
	if len(p.ops) == 1 {
		return
	}
	all := p.ops
	p.ops = nil
	for _, o := range all {
		rows := o.asRows()
		fits := len(rows) > 0 && !slices.ContainsFunc(rows, func(m maskedRow) bool {
			return m.dst+shape.Row > p.size || m.src+shape.Row > valueSize
		})
		switch last := len(p.ops) - 1; {
		case !fits:
			p.ops = append(p.ops, o)
		case last >= 0 && p.ops[last].kind == opMasked:
			p.ops[last].addRows(rows, o.dst+o.total)
		default:
			p.ops = append(p.ops, op{kind: opMasked, dst: o.dst, masked: rows})
		}
	}
}

// addRows appends rows, whose work is done at the offset end. One that falls
// within the row before it, on both sides, only widens that row's masks.
func (o *op) addRows(rows []maskedRow, end int) {
	last, next := &o.masked[len(o.masked)-1], rows[0]
	shift := next.dst - last.dst
	switch {
	case end > last.dst+shape.Row || next.src-last.src != shift && next.low|next.high != 0:
		o.masked = append(o.masked, rows...)
	case shift >= 8:
		last.high |= next.low << (8 * (shift - 8))
	default:
		last.low |= next.low << (8 * shift)
		last.high |= next.high<<(8*shift) | next.low>>(64-8*shift)
	}
}

// asRows gives rows that do what o does, or nil if o is long, repeats
// often or is of another kind.
func (o op) asRows() (rows []maskedRow) {
	var data int // of each piece, before its zeros
	switch {
	case o.total > blockSize || o.count >= 4:
		return nil
	case o.kind <= maxPadded:
		data = 4 * int(o.kind)
	case o.kind == opCopy:
		data = o.size
	case o.kind == opBool:
		data = 1
	case o.kind != opZero:
		return nil
	}
	mask := func(bytes int) uint64 { return 1<<(8*min(max(bytes, 0), 8)) - 1 }
	for i := range o.count {
		for at := 0; at < o.size; at += shape.Row {
			rows = append(rows, maskedRow{o.dst + i*o.size + at, o.src + i*o.step + at, mask(data - at), mask(data - at - 8)})
		}
	}
	return rows
}

// link tells each operation and masked row where the next one writes.
func (p *program) link() {
	for i := range slices.Backward(p.ops) {
		o := &p.ops[i]
		if p.first != nil {
			o.next, o.nextDst = p.first, p.first.dst
		}
		for j := 1; j < len(o.masked); j++ {
			o.masked[j-1].dst = o.masked[j].dst
		}
		p.first = o
	}
}

// forSlice gives one operation that writes count values which lie step apart, if
// there is one. BenchmarkPackSlice measures the gain.
func (p *program) forSlice(count, step int) (op, bool) {
	if len(p.ops) != 1 || p.size != p.stride {
		return op{}, false
	}
	o := p.ops[0]
	if o.kind == opCopy && o.size == step {
		o.size *= count
		return o, true
	}
	ok := o.kind.repeats() && o.count == 1
	o.count, o.step, o.total = count, step, count*o.size
	return o, ok
}
