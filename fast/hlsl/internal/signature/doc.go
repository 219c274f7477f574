// Package signature turns an entry point's parameters into the input, output and
// patch-constant signatures that DXC writes into its container.
//
// It takes three steps, a file for each:
//
//	flatten.go    structs and arrays become elements, each with a semantic and its indexes
//	semantic.go   a semantic and its place in the pipeline say how an element is treated
//	used.go       elements learn which of their components are used
//	pack.go       elements get registers and components
//
// [Build] only reads its arguments, its results belong to the caller, and
// goroutines may call it at once.
package signature
