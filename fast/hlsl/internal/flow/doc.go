// Package flow works out what a shader uses, as DXC's optimizer decides it.
//
// An [Analyzer] lowers the checked code that an entry point reaches to package ssa.
// It inlines every call, splits vectors, structs and small arrays into scalars, and
// unrolls the loops that DXC unrolls. The graph folds constants as it is built, so a
// branch that a constant rules out is never lowered. What leaves the shader is then
// the root of one search, and whatever that search reaches is used.
//
//	analyzer.go    the entry, and the bounds on work
//	reach.go       the result, from the leaves that the search finds
//	shape.go       how a type splits into slots and members
//	memory.go      slots, and how their values meet where paths join
//	place.go       what an expression refers to
//	access.go      loads and stores
//	array.go       local arrays that are indexed at run time
//	shared.go      groupshared memory
//	global.go      uniforms and statics
//	expression.go  operators
//	convert.go     casts and constructors
//	statement.go   blocks, branches and jumps
//	loop.go        loops, unrolled or not
//	call.go        inlining
//	builtin.go     built-in functions and methods that touch resources or the pipeline
//	math.go        those that only compute
//	survey.go      what a function's text shows without lowering it
//	assume.go      the answer for code that is not lowered
//	erratic.go     conditions that DXC decides only sometimes
//	unoptimized.go what DXC may keep under -Od
//
// Where it cannot tell, or a bound is reached, it says "used" and marks the result
// approximate. An Analyzer serves one goroutine.
package flow
