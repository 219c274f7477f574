// Package bindtable reads, writes and applies DXC's binding tables: the CSV that
// -import-binding-table and -binding-table-define take, and the
// !dx.binding.table metadata that carries it through the compiler.
//
// DXC's dialect, which [Strict] reads to the letter, is
//
//	table   = blank* row+ [NUL anything]  the first row holds the headings
//	row     = cell ("," cell)* [","] end  as many cells as there are headings
//	end     = (CR | LF | ";" | end of text) blank*
//	cell    = plain | '"' quoted '"'      spaces and tabs around it are dropped
//	plain   = any bytes but , " ; CR LF
//	quoted  = any bytes but " ; CR LF     there are no escapes
//	binding = ("b" | "s" | "t" | "u") number
//	number  = decimal | "0x" hex | "0b" binary | "0o" octal | "0" octal
//
// The headings ResourceName, Binding and Space may come in any order and letter
// case, among others that are ignored. Leading zeros aside, a number has at most
// 8 decimal or hexadecimal, 10 octal or 32 binary digits. A row's key is its name
// and class, and the last row with a key wins.
//
// A [Table] copies what it reads, returns names that are valid until the next Parse or
// Reset, and once warm allocates only for diagnostics. Goroutines may share one
// for Len, Lookup and All, while none calls another method.
package bindtable
