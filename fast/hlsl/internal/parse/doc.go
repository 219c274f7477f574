// Package parse reads the declarations of a preprocessed HLSL translation unit,
// and works out what its functions reach.
//
// There is no syntax tree. [Parser.Parse] passes over the tokens once, giving
// types to declarations as it meets them. Of parameter lists, function bodies,
// templates and the initializers of statics it notes only where they are. Each
// is read if and when something needs it, a template once for each instance.
//
// Reading a body is an abstract interpretation. Every expression yields an
// operand: its type where that can be told, its value where that is constant,
// and a node of a [flow.Graph] that says what it was computed from. Branches on
// constants are not entered. The outcome is a summary of the function, which
// its callers share. Wherever the parser is unsure, it takes the code to reach
// all that it might.
//
// A syntax error makes the current token the end of the file, so that every
// loop ends, until the enclosing statement or declaration resumes.
//
// Whatever a Parser returns lasts until its next Parse. It serves one goroutine.
package parse
