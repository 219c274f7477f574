package input

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/dxabi/dxabi/fast/abi"
	"golang.org/x/sync/semaphore"
)

// maxBatch is the most files that go to a worker at once. Handing them over one
// by one would cost about as much as reflecting them.
const maxBatch = 32

// A batch is a run of jobs and, once done is closed, what came of them.
type batch[T any] struct {
	jobs     []job
	values   []T
	summary  Summary
	done     chan struct{}
	panicked string // the value and stack of a panic on the worker
}

// Each reads every shader in paths. It calls work on many goroutines at once,
// with a result whose shader is valid only until work returns, and then emit on the
// calling goroutine with what work gave, in the order of the inputs. A refused
// input is a result like any other; an error from emit ends the run. Finding no
// input at all is an error. A panic on another goroutine is repeated on the calling
// one, where a front end can recover from it.
func Each[T any](l *Loader, paths []string, work func(Result) T, emit func(T) error) (Summary, error) {
	plan, err := l.plan(paths)
	if err != nil {
		return Summary{}, err
	}
	summary, err := runPlan(plan, work, emit)
	if err != nil {
		return summary, err
	}
	if summary.Shaders+summary.Refused == 0 {
		return summary, fmt.Errorf("no shaders in %s", strings.Join(paths, ", "))
	}
	if len(l.Types) > 0 && !l.Saved && summary.Sources+summary.Refused == 0 { // one side of a diff may have none
		return summary, ErrTypesNeedSource
	}
	if plan.types != nil && summary.Refused == 0 {
		if err := plan.types.err(); err != nil {
			return summary, err
		}
	}
	if warnings := slices.Concat(plan.warnings, plan.tables.heldWarnings(summary.Refused == 0)); len(warnings) > 0 {
		return summary, emit(work(Result{Diagnostics: warnings, Closing: true}))
	}
	return summary, nil
}

// runPlan reads the files of a plan on every core.
func runPlan[T any](plan *plan, work func(Result) T, emit func(T) error) (Summary, error) {
	plan.budget.room = semaphore.NewWeighted(largeBudget)
	workers := min(runtime.GOMAXPROCS(0), len(plan.jobs))
	todo := make(chan *batch[T])
	inOrder := make(chan *batch[T], 4*workers) // its capacity bounds the results held in memory
	stop := make(chan struct{})
	var running sync.WaitGroup
	defer running.Wait()
	defer close(stop)

	running.Go(func() {
		defer close(todo)
		defer close(inOrder)
		for jobs := range slices.Chunk(plan.jobs, min(1+len(plan.jobs)/(64*workers+1), maxBatch)) {
			b := &batch[T]{jobs: jobs, done: make(chan struct{})}
			select {
			case inOrder <- b:
				todo <- b
			case <-stop:
				return
			}
		}
	})
	for range workers {
		running.Go(func() {
			r := reader{plan: plan}
			for b := range todo {
				b.run(&r, work)
			}
		})
	}

	summary := Summary{Batch: plan.batch}
	done := 0
	defer plan.progress(len(plan.jobs), len(plan.jobs))
	for b := range inOrder {
		<-b.done
		if b.panicked != "" {
			panic(b.panicked)
		}
		summary.Shaders += b.summary.Shaders
		summary.Sources += b.summary.Sources
		summary.Refused += b.summary.Refused
		summary.PassedOver += b.summary.PassedOver
		for _, value := range b.values {
			if err := emit(value); err != nil {
				return summary, err
			}
		}
		done += len(b.jobs)
		plan.progress(done, len(plan.jobs))
	}
	return summary, nil
}

func (l *Loader) progress(done, total int) {
	if l.Progress != nil {
		l.Progress(done, total)
	}
}

func (b *batch[T]) run(r *reader, work func(Result) T) {
	defer close(b.done)
	defer func() {
		if value := recover(); value != nil {
			b.panicked = fmt.Sprintf("%v\n\n%s", value, debug.Stack())
		}
	}()
	for _, j := range b.jobs {
		before := len(b.values)
		r.read(j, func(result Result) {
			if result.Shader == nil {
				b.summary.Refused++
			} else {
				b.summary.Shaders++
				if result.Shader.Origin == abi.OriginSource {
					b.summary.Sources++
				}
			}
			b.values = append(b.values, work(result))
		})
		if len(b.values) == before {
			b.summary.PassedOver++
		} else if j.found {
			r.Files.Note(j.path)
		}
	}
}
