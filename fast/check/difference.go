package check

import (
	"fmt"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/rootsig"
)

// difference names the first way in which two unequal root signatures differ.
func difference(a, b *abi.RootSignature) string {
	if a.Version != b.Version {
		return fmt.Sprintf("version %v against %v", a.Version, b.Version)
	}
	as, errA := rootsig.Elements(a)
	bs, errB := rootsig.Elements(b)
	if errA == nil && errB == nil {
		as, bs = append(as, "nothing"), append(bs, "nothing")
		for i := range min(len(as), len(bs)) {
			if as[i] != bs[i] {
				return as[i] + " against " + bs[i]
			}
		}
	}
	return "in a setting that has no text form"
}

// layoutHint says where two buffers of one name part ways, if they do.
func layoutHint(a, b *abi.Resource) string {
	if i := firstDifference(a.Fields, b.Fields); i >= 0 && a.Name == b.Name {
		x, y := b.Fields[i], a.Fields[i]
		return fmt.Sprintf(": %v %q at offset %d against %v %q at offset %d", x.Type, x.Name, x.Offset, y.Type, y.Name, y.Offset)
	}
	return ""
}
