package arena

// A List gathers lists that may nest: each is pushed item by item, and then moved
// to an arena. The zero value is ready for use.
type List[T any] struct {
	Arena[T]
	stack []T
}

// Mark starts a list, and gives what [List.Finish] needs.
func (l *List[T]) Mark() int { return len(l.stack) }

// Push adds an item to the latest list.
func (l *List[T]) Push(item T) { l.stack = append(l.stack, item) }

// Since gives the items pushed since a mark, until the next Push.
func (l *List[T]) Since(mark int) []T { return l.stack[mark:] }

// Drop ends a list without keeping it.
func (l *List[T]) Drop(mark int) { l.stack = l.stack[:mark] }

// Finish ends a list and gives its items, or nil if there are none.
func (l *List[T]) Finish(mark int) []T {
	if mark == len(l.stack) {
		return nil
	}
	kept := l.Copy(l.stack[mark:])
	l.Drop(mark)
	return kept
}
