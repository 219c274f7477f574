// Package container reads and writes the container of a compiled Direct3D shader:
// its table of parts and its digest. To learn what the parts say, use
// [github.com/dxabi/dxabi/fast.Reflector].
//
// DXC and FXC write the same container format. Numbers are little-endian, of 32 bits
// unless marked:
//
//	container = "DXBC" digest:128 major:16 minor:16 size count offset{count} part...
//	part      = tag size byte{size}
//
// What dxc -Fre writes is bare parts: one after another with no header, STAT first.
//
// Nothing is copied: the contents of a part are a view of the input. A [File]
// that is not being reset may be read by any number of goroutines. A [Builder]
// belongs to one goroutine.
package container
