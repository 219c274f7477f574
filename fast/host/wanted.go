package host

import "github.com/dxabi/dxabi/fast/abi"

// wanted describes the shaders' structs well enough to pass over nearly all of the
// host's types without decoding them. It does not change once it is made.
type wanted struct {
	stems   map[string]bool
	members map[string][]int // for a member's key, the numbers of the structs that have one
	structs int
}

func newWanted(subjects []*subject, pairs map[string][]string) *wanted {
	w := &wanted{stems: map[string]bool{}, members: map[string][]int{}}
	for _, names := range pairs {
		for _, name := range names {
			w.addName(name)
		}
	}
	seen := map[*abi.Struct]bool{}
	for _, s := range subjects {
		w.addName(s.name)
		for _, alias := range s.aliases {
			w.addName(alias)
		}
		w.addStruct(s.members, seen)
	}
	return w
}

// addName notes a name by its stem. Names with the same key but other word breaks,
// such as FRAMECB and FrameCB, have different stems, so the key is noted too.
func (w *wanted) addName(name string) {
	name = unqualified(name)
	if name != "" {
		w.stems[stemKey(name)], w.stems[nameKey(name)] = true, true
	}
}

func (w *wanted) addStruct(s *abi.Struct, seen map[*abi.Struct]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	w.addName(s.Name)
	number := w.structs
	w.structs++
	for _, f := range fieldsOf(s.Fields, 0) {
		if list := w.members[f.loose]; !f.padding && (len(list) == 0 || list[len(list)-1] != number) {
			w.members[f.loose] = append(list, number)
		}
	}
	for i := range s.Fields {
		if inner := s.Fields[i].Type.Struct; inner != nil {
			w.addStruct(inner, seen)
		}
	}
}

// A filter is one goroutine's way to ask whether a host struct is wanted.
type filter struct {
	*wanted
	any    bool // it has been asked about some struct
	key    []byte
	shared map[int]int // for each shader struct, how many members it shares with the one in question
}

func (w *wanted) newFilter() *filter { return &filter{wanted: w, shared: map[int]int{}} }

// keep is an [abi.HostFilter]. It keeps a struct whose name resembles a shader
// struct's, or that has two members with the names of one struct's.
func (f *filter) keep(name []byte, members [][]byte) bool {
	f.any = true
	if f.keepName(name) {
		return true
	}
	clear(f.shared)
	most := 0
	for _, member := range members {
		f.key = appendKey(f.key[:0], withoutPrefixes(member))
		for _, number := range f.members[string(f.key)] {
			f.shared[number]++
			most = max(most, f.shared[number])
		}
	}
	return most >= 2 || most == 1 && fewHoldData(members)
}

// fewHoldData reports whether at most two members are not padding. One name in common
// is then enough, since the struct may have the rest in a base.
func fewHoldData(members [][]byte) bool {
	count := 0
	for _, member := range members {
		if count <= 2 && !isPadding(string(member)) {
			count++
		}
	}
	return count <= 2
}

func (f *filter) keepName(name []byte) bool {
	name = unqualified(name)
	f.key = appendKey(f.key[:0], name)
	return len(name) > 0 && (f.stems[string(f.key)] || f.stems[stemKey(string(name))])
}
