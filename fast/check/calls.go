package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// lookup finds the functions of a plain or mangled name. One read from source has no mangled
// name, so any mangled form of its plain name matches it.
func (s *state) lookup(name string) []*export {
	if found := s.functions[strings.TrimPrefix(name, "\x01")]; found != nil {
		return found
	}
	if found := s.functions[abi.PlainName(name)]; found != nil && found[0].MangledName == "" {
		return found
	}
	return nil
}

func (s *state) linkCalls() {
	for _, e := range slices.Concat(s.exports, s.internal) {
		for _, name := range e.Dependencies {
			if !s.step(len(name) / bytesInStep) {
				return
			}
			callees := s.lookup(name)
			if callees == nil {
				s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() {
					s.fail(CodeUnresolved, e.pos, "%q calls %q, which no library defines with those parameters", e.Name, abi.PlainName(name)).
						fix("add the library that exports it")
				})
			}
			// From source, a name does not say which overload is meant.
			if len(callees) == 1 {
				e.callees = append(e.callees, callees[0])
			}
		}
	}
}

// callCycles finds functions that call themselves by way of another library,
// which no compiler has seen.
func (s *state) callCycles() {
	type frame struct {
		function *export
		left     []*export // its callees that are still to be visited
	}
	onPath := map[*export]bool{} // false once a function is done
	for _, root := range s.exports {
		for path := []frame{{nil, []*export{root}}}; len(path) > 0; {
			top := &path[len(path)-1]
			if len(top.left) == 0 {
				onPath[top.function], path = false, path[:len(path)-1]
				continue
			}
			callee := top.left[0]
			top.left = top.left[1:]
			if active, seen := onPath[callee]; !seen {
				onPath[callee], path = true, append(path, frame{callee, callee.callees})
			} else if active && callee != top.function {
				s.fail(CodeCallCycle, top.function.pos, "%q calls %q, which leads back to it, and functions cannot recurse", top.function.Name, callee.Name).
					also(callee.pos, "%q is here", callee.Name).fix("use a loop, or a callable shader")
			}
		}
	}
}

func (s *state) linkHitGroups() {
	for _, g := range s.hitGroups {
		s.linkMember(g, g.AnyHit, abi.StageAnyHit)
		s.linkMember(g, g.ClosestHit, abi.StageClosestHit)
		s.linkMember(g, g.Intersection, abi.StageIntersection)
		s.hitGroupData(g)
	}
}

func (s *state) linkMember(g *part, name string, stage abi.Stage) {
	switch found := s.lookup(name); {
	case name == "":
	case found == nil:
		s.leave(abi.AllowLocalDependenciesOnExternalDefinitions, func() {
			s.fail(CodeUnresolved, g.pos, "the hit group %q names %q as its %v shader, and no library exports that", g.Name, name, stage).
				fix("add the library that exports it, or correct the name")
		})
	case len(found) > 1:
		s.fail(CodeHitGroup, g.pos, "the hit group %q names %q, which has %d overloads", g.Name, name, len(found)).
			fix("give the shader a name of its own")
	case found[0].Stage != stage:
		what := "a plain function"
		if found[0].isShader() {
			what = "of the " + found[0].Stage.String() + " stage"
		}
		s.fail(CodeHitGroup, g.pos, "the hit group %q names %q as its %v shader, but that is %s", g.Name, name, stage, what).
			also(found[0].pos, "%q is here", name).fix("list the shaders in the order any hit, closest hit, intersection")
	default:
		g.members = append(g.members, found[0])
		found[0].group = cmp.Or(found[0].group, g)
	}
}
