// Package ref is the plain twin of [github.com/dxabi/dxabi/fast]: it reads the
// binary interface of a compiled shader with maps, recursion and allocation, so
// that it can be read as the specification. The two give the same results and
// the same errors. Programs should import fast.
//
// Results are the caller's, and any number of goroutines may call any function.
package ref
