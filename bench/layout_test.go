package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast"
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/layout"
	reflayout "github.com/dxabi/dxabi/ref/layout"
)

// A layoutJob is buffers that are laid out under the same options, in both twins.
type layoutJob struct {
	opts        layout.Options
	types       layout.Types
	buffers     [][]layout.Member
	elements    []layout.Type
	importer    reflayout.Importer
	refBuffers  [][]reflayout.Member
	refElements []*reflayout.Type
}

// layoutJobs takes the types out of corpus/random: for each shader, one job for
// its constant buffers and one for its structured buffers. Fields counts the
// members of each buffer, and those of each struct once in a job.
func layoutJobs(t testing.TB) (jobs []*layoutJob, fields int) {
	var reflector fast.Reflector
	for _, path := range corpusPaths(t, "random/*.dxil") {
		data, err := os.ReadFile(path)
		source, sourceErr := os.ReadFile(strings.TrimSuffix(path, "dxil") + "hlsl")
		shader, reflectErr := reflector.Reflect(data)
		if err != nil || sourceErr != nil || reflectErr != nil {
			t.Fatal(err, sourceErr, reflectErr)
		}
		constant := &layoutJob{importer: reflayout.Importer{}, opts: layout.Options{
			Rules:            layout.CBuffer,
			Enable16BitTypes: strings.Contains(string(source), "-enable-16bit-types"), RowMajor: strings.Contains(string(source), "-Zpr"),
		}}
		structured := &layoutJob{importer: reflayout.Importer{}, opts: layout.Options{Rules: layout.Structured}}
		for _, r := range shader.Resources {
			switch r.Kind {
			case abi.KindCBuffer, abi.KindTBuffer:
				constant.buffers = append(constant.buffers, constant.types.ImportFields(r.Fields))
				constant.refBuffers = append(constant.refBuffers, constant.importer.Fields(r.Fields))
				fields += len(r.Fields)
			case abi.KindStructuredBuffer:
				structured.elements = append(structured.elements, structured.types.Import(*r.Element))
				structured.refElements = append(structured.refElements, structured.importer.Type(*r.Element))
			}
		}
		for _, job := range []*layoutJob{constant, structured} {
			for _, imported := range job.importer {
				fields += len(imported.Members)
			}
			jobs = append(jobs, job)
		}
	}
	return jobs, fields
}

func layoutInFast(t testing.TB, l *layout.Layouter, jobs []*layoutJob) {
	for _, job := range jobs {
		l.Reset(&job.types, job.opts)
		for _, members := range job.buffers {
			if _, err := l.Buffer(members); err != nil {
				t.Fatal(err)
			}
		}
		for _, element := range job.elements {
			if _, err := l.Type(element); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func layoutInRef(t testing.TB, jobs []*layoutJob) {
	for _, job := range jobs {
		l := reflayout.New(reflayout.Options{Rules: reflayout.Rules(job.opts.Rules), Enable16BitTypes: job.opts.Enable16BitTypes, RowMajor: job.opts.RowMajor})
		for _, members := range job.refBuffers {
			if _, err := l.Buffer(members); err != nil {
				t.Fatal(err)
			}
		}
		for _, element := range job.refElements {
			if _, err := l.Type(element); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// BenchmarkLayout lays out every buffer of corpus/random from its types, with no
// layout kept from one pass, or one shader, to the next.
func BenchmarkLayout(b *testing.B) {
	jobs, fields := layoutJobs(b)
	benchmarkLayout(b, jobs, fields)
}

// BenchmarkVulkanLayout does the same under DXC's default rules for Vulkan, with the
// buffers that those rules can lay out.
func BenchmarkVulkanLayout(b *testing.B) {
	jobs, fields := vulkanLayoutJobs(b)
	benchmarkLayout(b, jobs, fields)
}

func vulkanLayoutJobs(t testing.TB) (jobs []*layoutJob, fields int) {
	all, _ := layoutJobs(t)
	var l layout.Layouter
	for _, job := range all {
		job.opts.Rules = map[layout.Rules]layout.Rules{layout.CBuffer: layout.VulkanUniform, layout.Structured: layout.VulkanStorage}[job.opts.Rules]
		l.Reset(&job.types, job.opts)
		count, supported := 0, true
		for _, members := range job.buffers {
			_, err := l.Buffer(members)
			count, supported = count+len(members), supported && err == nil
		}
		for _, element := range job.elements {
			_, err := l.Type(element)
			supported = supported && err == nil
		}
		for _, imported := range job.importer {
			count += len(imported.Members)
		}
		if supported {
			jobs, fields = append(jobs, job), fields+count
		}
	}
	return jobs, fields
}

func benchmarkLayout(b *testing.B, jobs []*layoutJob, fields int) {
	var l layout.Layouter
	run := func(name string, pass func(*testing.B)) {
		b.Run(name, func(b *testing.B) {
			warmLoop(func() { pass(b) })(b)
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(fields), "ns/field")
		})
	}
	run("impl=ref", func(b *testing.B) { layoutInRef(b, jobs) })
	run("impl=fast", func(b *testing.B) { layoutInFast(b, &l, jobs) })
}

// layoutFromScratch builds a buffer of n structs, placed last first, and describes it.
type layoutFromScratch struct {
	types   layout.Types
	l       layout.Layouter
	members []layout.Member
	text    []byte
}

func (w *layoutFromScratch) run(t testing.TB, n int, rules layout.Rules) {
	w.types.Reset()
	w.l.Reset(&w.types, layout.Options{Rules: rules, TrustOffsets: rules == layout.Std430})
	w.members = w.members[:0]
	for i := range n {
		inner := [...]layout.Member{
			{Name: "a", Type: w.types.Vector(abi.ScalarFloat32, 3), Pos: abi.Position{Line: int32(i)}},
			{Name: "b", Type: w.types.Array(w.types.Scalar(abi.ScalarUint32), int64(1+i%3))},
		}
		w.members = append(w.members, layout.Member{Name: "m", Type: w.types.Struct("S", inner[:]), Placed: true, Offset: uint32(64 * (n - i))})
	}
	_, _, err := w.l.Fields(w.members)
	if err == nil && rules == layout.Clang {
		w.text, err = w.l.AppendBufferLLVM(w.text[:0], "B", w.members)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkLayoutGrowth(b *testing.B) {
	for _, n := range []int{30, 300, 3000} {
		b.Run(fmt.Sprintf("members=%d/impl=fast", n), func(b *testing.B) {
			var w layoutFromScratch
			growthLoop(b, func() { w.run(b, n, layout.CBuffer) })
		})
	}
}

func TestLayoutDoesNotAllocate(t *testing.T) {
	jobs, _ := layoutJobs(t)
	vulkanJobs, _ := vulkanLayoutJobs(t)
	var w layoutFromScratch
	noAllocs(t, func() {
		layoutInFast(t, &w.l, vulkanJobs)
		w.run(t, 100, layout.Std430)
		layoutInFast(t, &w.l, jobs)
		w.run(t, 100, layout.CBuffer)
		w.run(t, 100, layout.Clang)
		_, err := w.l.Describe(w.members[0].Type)
		if err == nil {
			w.text, err = w.l.AppendLLVM(w.text[:0], w.members[0].Type)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
