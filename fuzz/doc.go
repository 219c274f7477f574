// Package fuzz holds the tests that keep ref and fast equal: native
// differential fuzz targets, and rapid properties and state machines. It
// exports nothing.
//
//	go test ./fuzz                              # every property, with a fixed seed
//	go test ./fuzz -rapid.seed=0 -rapid.checks=10000
//	go test ./fuzz -run '^$' -fuzz FuzzContainer
package fuzz
