// Package sema gives a syntax tree its meaning: it resolves names, overloads and
// templates, gives every expression a type, and evaluates constants.
//
// [Unit.Check] goes through the declarations in order and lists the resources.
// Signatures, bodies, the initializers of statics and the members of a template's
// instances are checked when first needed, and see only the names that were
// declared before them.
//
// A template has one syntax tree and many meanings, so the meaning of a body is
// not written on the syntax. It is a typed tree of its own, a [Body], in which a
// name has become the [Variable] or [Function] that it refers to, and all that
// the language leaves implicit is written out: conversions, "this", bases,
// default arguments and overloaded operators.
//
// This is not a compiler's type checker. What it cannot make sense of in a body
// becomes an [OpUnknown], which later passes take to do all that it might. Only a
// name that is certainly undeclared is an error there. In a declaration, what is
// not understood becomes a type with a [source.Fault], which is an error once that
// type bears on the interface.
//
// Whatever a Unit returns lasts until its next Check. It serves one goroutine.
package sema
