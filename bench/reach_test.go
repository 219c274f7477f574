package bench

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl"
)

// BenchmarkReachGrowth reflects an entry point that uses every one of many declarations.
func BenchmarkReachGrowth(b *testing.B) {
	shapes := []struct{ name, declare, use string }{
		{"members", "cbuffer C%[1]d { float4 a%[1]d, b%[1]d, c%[1]d; }", "a%d"},
		{"resources", "Texture2D t%d;", "t%d.Load(0)"},
		{"functions", "float4 f%[1]d(float4 v) { float4 w = v * %[1]d; if (w.x > 0) w = normalize(w); return w; }", "f%d(sum)"},
		{"structs", "struct S%d { float4 v; float4 Get() { return v; } };", "((S%d)sum).Get()"},
	}
	for _, shape := range shapes {
		for _, times := range []int{1, 10, 100} {
			var head, body strings.Builder
			for i := range 100 * times {
				fmt.Fprintf(&head, shape.declare+"\n", i)
				fmt.Fprintf(&body, "sum += "+shape.use+";\n", i)
			}
			text := head.String() + "float4 main(float4 sum : P) : SV_Target {\n" + body.String() + "return sum; }"
			files := fstest.MapFS{"a.hlsl": {Data: []byte(text)}}
			b.Run(fmt.Sprintf("of=%s/size=%dx/impl=fast", shape.name, times), func(b *testing.B) {
				var r hlsl.Reflector
				growthLoop(b, func() {
					if s, diags, _ := r.Reflect(files, "a.hlsl", hlsl.Options{Stage: abi.StagePixel, Model: abi.Model{Major: 6}}); s == nil {
						b.Fatal(diags)
					}
				})
			})
		}
	}
}
