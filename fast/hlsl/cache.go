package hlsl

import (
	"io/fs"

	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// A Cache keeps source files as tokens, so that the permutations of a build read
// and tokenize their shared includes once. The zero value is ready for use, and
// any number of goroutines may share one. It holds about 64 MB at most, and
// forgets files beyond that.
//
// A Cache knows files by name. Use it with one file system, and call
// [Cache.Refresh] when files may have changed. It must not be copied after first use.
type Cache struct{ files pp.Cache }

// Refresh reads every file in the cache again from fsys, which is the disk if nil. It
// forgets those whose text has changed, those that are gone, and those that were looked
// for in vain and now exist, and gives their names, sorted. It compares contents, so an
// edit is noticed whatever the file's time says. Other goroutines may use the cache meanwhile.
func (c *Cache) Refresh(fsys fs.FS) (changed []string) {
	return c.files.Refresh(diskIfNil(fsys))
}
