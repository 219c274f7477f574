package hlsl

import "github.com/dxabi/dxabi/fast/hlsl/internal/pp"

// A Cache keeps source files as tokens, so that the permutations of a build read
// and tokenize their shared includes once. The zero value is ready for use, and
// any number of goroutines may share one. It holds about 64 MB at most, and
// forgets files beyond that.
//
// A Cache knows files by name. Use it with one file system, and only for as long
// as the files do not change. It must not be copied after first use.
type Cache struct{ files pp.Cache }
