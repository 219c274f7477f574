// Package copied holds the mistakes that go vet must report.
package copied

import (
	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/hlsl"
)

func Containers(r fast.Reflector) {}

func Sources(r hlsl.Reflector) {}
