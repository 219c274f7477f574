package hostgen

import (
	_ "embed"
	"sync"
)

// macroList has the name of each macro that the standard C headers (of glibc and
// MinGW-w64), endian.h and MinGW-w64's windows.h define, as "cc -dM -E" lists
// them. A name that ends with "(" takes arguments. Names that start with two
// underscores and macros that expand to their own name are left out.
// TestMacroListCoversTheHeaders compares it with the installed headers.
//
//go:embed macros.txt
var macroList string

var macros = sync.OnceValue(func() nameSet { return setOf(macroList) })

// isMacro reports whether the preprocessor may replace name wherever it stands.
func isMacro(name string) bool { return macros()[name] }

// isMacroCall reports whether the preprocessor may replace name before a parenthesis.
func isMacroCall(name string) bool { return isMacro(name) || macros()[name+"("] }
