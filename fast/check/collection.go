package check

import (
	"cmp"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// An unresolved is a reference that only a collection may leave open, and only
// with a flag in its state object config.
type unresolved struct {
	flag   abi.SubobjectFlags
	report func()
}

// leave notes an unresolved reference. Outside a collection it is reported at
// once; in one, when the config is known.
func (s *state) leave(flag abi.SubobjectFlags, report func()) {
	if s.collection {
		s.unresolved = append(s.unresolved, unresolved{flag, report})
	} else {
		report()
	}
}

// stateConfig gives the state object config in force, or nil.
func (s *state) stateConfig() (config *part) {
	for _, e := range s.exports {
		config = cmp.Or(config, e.has[roleStateConfig])
	}
	for _, sc := range s.scopes { // a collection need have no exports
		d := sc.defaults[roleStateConfig]
		config = cmp.Or(config, d.declared.first, d.implied.first)
	}
	return config
}

// reportUnresolved holds a collection's open references against its config. With
// no config, the host is taken to add one.
func (s *state) reportUnresolved() {
	config := s.stateConfig()
	var needed abi.SubobjectFlags
	for _, u := range s.unresolved {
		if config == nil || config.Flags&u.flag == 0 {
			needed |= u.flag
			if config != nil {
				u.report()
			}
		}
	}
	if needed == 0 {
		return
	}
	var names []string
	if needed&abi.AllowLocalDependenciesOnExternalDefinitions != 0 {
		names = append(names, "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS")
	}
	if needed&abi.AllowExternalDependenciesOnLocalDefinitions != 0 {
		names = append(names, "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS")
	}
	if config == nil {
		s.warn(CodeCollectionFlags, fileOf(s.scopes[1].library), "the collection leaves references unresolved, and has no state object config to allow that").
			fix("have the host or a library add one with %s", strings.Join(names, " | "))
	} else {
		s.fail(CodeCollectionFlags, config.pos, "the collection leaves references unresolved, which %q does not allow", config.Name).
			fix("add %s", strings.Join(names, " | "))
	}
}
