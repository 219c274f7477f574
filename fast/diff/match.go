package diff

// A matching pairs the items of an old list with those of a new one.
type matching[T any] struct {
	old, new []T
	partner  []int  // for each new item, the index of its old one or -1
	taken    []bool // for each old item
}

func newMatching[T any](old, new []T) *matching[T] {
	m := &matching[T]{old: old, new: new, partner: make([]int, len(new)), taken: make([]bool, len(old))}
	for i := range m.partner {
		m.partner[i] = -1
	}
	return m
}

// pairBy pairs the items still alone whose keys are equal, in the order of the lists.
func pairBy[T any, K comparable](m *matching[T], key func(*T) K) {
	waiting := map[K][]int{}
	for i := range m.old {
		if !m.taken[i] {
			k := key(&m.old[i])
			waiting[k] = append(waiting[k], i)
		}
	}
	for j := range m.new {
		if m.partner[j] >= 0 || len(waiting) == 0 {
			continue
		}
		if k := key(&m.new[j]); len(waiting[k]) > 0 {
			m.partner[j], waiting[k] = waiting[k][0], waiting[k][1:]
			m.taken[m.partner[j]] = true
		}
	}
}

// removed yields the old items without a partner.
func (m *matching[T]) removed(yield func(*T) bool) {
	for i := range m.old {
		if !m.taken[i] && !yield(&m.old[i]) {
			return
		}
	}
}

// added yields the new items without a partner.
func (m *matching[T]) added(yield func(*T) bool) {
	for j := range m.new {
		if m.partner[j] < 0 && !yield(&m.new[j]) {
			return
		}
	}
}

// pairs yields each old item with its new partner, in the new order.
func (m *matching[T]) pairs(yield func(old, new *T) bool) {
	for j, i := range m.partner {
		if i >= 0 && !yield(&m.old[i], &m.new[j]) {
			return
		}
	}
}
