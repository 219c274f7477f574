// Package intern stores each distinct run of bytes once.
//
// An [Interner] keeps names and blobs back to back in one arena and numbers them
// with integer handles, so that comparing two is comparing integers. The bytes that it
// returns are valid until [Interner.Reset], which keeps the arena for the next use.
//
// [Strings] makes Go strings, which never change, and allocates nothing for text
// that it has seen before. Its memory is bounded.
//
// Both copy what they are given, and their zero values are ready for use. The
// hash is keyed at random for each process, so no input can be prepared to
// collide; no result depends on it. Goroutines may share an Interner while none
// of them adds to it or resets it, and may not share a Strings.
package intern
