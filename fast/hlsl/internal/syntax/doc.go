// Package syntax turns the tokens of a translation unit into a tree.
//
// The parser is recursive descent, with precedence climbing for expressions.
// [Parser.Parse] gives the declarations. It only finds where parameter lists,
// function bodies and the initializers of globals end, since a shader reaches few
// of those that its headers declare. Each is parsed once, when first asked for.
//
// C++ cannot be parsed without knowing which names are types and templates. The
// parser does no look-up for that. It remembers as what each spelling has been
// declared anywhere, and keeps exact scopes only for the names inside a function
// or a template. That decides "(a) - b" and "a < b > (c)"; whatever else is
// ambiguous, such as a name as a template's argument, is left to package sema.
//
// A syntax error makes the current token the end of the file, so that every loop
// ends, until the enclosing statement or declaration resumes. That becomes a bad
// node with a [source.Fault], which the next pass shows if it matters.
//
// The tree lasts until the Parser's next Parse. A Parser serves one goroutine.
package syntax
