// Package corpus holds recorded cases and the tests that hold ref and fast to
// DXC's answers. It exports nothing. README.md describes the cases.
package corpus
