package check

import (
	"cmp"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// maxUnresolved is how many unresolved references are kept for each flag that would allow them.
const maxUnresolved = 10 * abi.MaxFindings

// leave records an unresolved reference. Only a collection may have one, and only if its state
// object config has flag. Outside a collection it is reported at once. In a collection, it is
// checked once the config is known.
func (s *state) leave(flag abi.SubobjectFlags, report func()) {
	if !s.collection {
		report()
	} else if len(s.unresolved[flag]) < maxUnresolved {
		s.unresolved[flag] = append(s.unresolved[flag], report)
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

// reportUnresolved checks that a collection's config allows its unresolved references. With no
// config, the host is taken to add one.
func (s *state) reportUnresolved() {
	config := s.stateConfig()
	var names []string
	for _, allow := range [...]struct {
		flag abi.SubobjectFlags
		name string // as HLSL spells it
	}{
		{abi.AllowLocalDependenciesOnExternalDefinitions, "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS"},
		{abi.AllowExternalDependenciesOnLocalDefinitions, "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"},
	} {
		reports := s.unresolved[allow.flag]
		if len(reports) == 0 || config != nil && config.Flags&allow.flag != 0 {
			continue
		}
		names = append(names, allow.name)
		for _, report := range reports {
			if config != nil {
				report()
			}
		}
	}
	if names == nil {
		return
	}
	if config == nil {
		s.warn(CodeCollectionFlags, fileOf(s.scopes[1].library), "the collection leaves references unresolved, and has no state object config to allow that").
			fix("have the host or a library add one with %s", strings.Join(names, " | "))
	} else {
		s.fail(CodeCollectionFlags, config.pos, "the collection leaves references unresolved, which %q does not allow", config.Name).
			fix("add %s", strings.Join(names, " | "))
	}
}
