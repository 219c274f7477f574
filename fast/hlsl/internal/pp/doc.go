// Package pp is the preprocessor of HLSL, as DXC has it: that of Clang 3.7, with
// Microsoft's order of searching for includes.
//
// [Preprocessor.Run] turns a file and its includes into one slice of tokens.
// Text passes through these steps, each in its own file:
//
//	source.go     bytes to UTF-8, with continued lines joined
//	lex.go        text to tokens, from one directive to the next; spellings go to symbols.go
//	skip.go       text that a condition leaves out is searched for directives, not tokenized
//	directive.go  directives, with define.go, condition.go, include.go and pragma.go
//	expand.go     macros, with substitute.go and builtin.go
//	deferred.go   the body of an included function, which is passed over until it is asked for
//	replay.go     the tokens of a file in a [Cache], which are copied in place of lexing
//
// The directives are:
//
//	#if EXPRESSION   #ifdef NAME   #ifndef NAME   #elif EXPRESSION   #else   #endif
//	#define NAME TOKENS   #define NAME(PARAMETERS) TOKENS   #undef NAME
//	#include "FILE"   #include <FILE>   #include TOKENS
//	#line NUMBER ["FILE"]   # NUMBER ["FILE" FLAGS]
//	#error TEXT   #warning TEXT   #pragma TOKENS   #
//
// Expansion ends because a macro is not expanded within its own expansion, and a
// name passed over for that reason is marked so that it never is. It may still
// take exponential time, so all work is charged to [abi.MaxMacroWork].
//
// Whatever a Preprocessor returns, diagnostics aside, belongs to it and lasts
// until its next Run. It serves one goroutine at a time; a [Cache] may be shared.
package pp
