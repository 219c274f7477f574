// Package container is the plain twin of
// [github.com/dxabi/dxabi/fast/container], which gives the format: it reads and
// writes a container's table of parts and its digest.
//
// The contents of parts are views of the input. Any number of goroutines may
// read one [File].
package container
