// Package rootslot flattens a root signature into runs of registers, and
// searches such runs. It serves the validator, the proposer and the checks.
//
// Results point into the root signature that they were made from. Nothing
// changes after it is built, so goroutines may share all of it.
package rootslot
