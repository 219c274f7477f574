// Package bench holds the benchmarks, and the tests that their work allocates
// nothing on the fast side. It exports nothing.
//
// Each benchmark is named BenchmarkNAME/impl=ref and /impl=fast, so that
// benchstat -col /impl lines them up. One op is one pass over the input.
// Those whose names end in Growth run at 1, 10 and 100 times a usual size.
// scripts/bench runs them, and docs/performance.md defines their work.
package bench
