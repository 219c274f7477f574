package host

import (
	"os"
	"syscall"
	"unsafe"
)

// mapFile gives the size bytes of a file, which the system reads as they are used.
func mapFile(file *os.File, size int) (data []byte, release func() error, err error) {
	mapping, err := syscall.CreateFileMapping(syscall.Handle(file.Fd()), nil, syscall.PAGE_READONLY, 0, 0, nil)
	if err != nil {
		return nil, nil, os.NewSyscallError("CreateFileMapping", err)
	}
	defer syscall.CloseHandle(mapping) // The view keeps the mapping alive.
	address, err := syscall.MapViewOfFile(mapping, syscall.FILE_MAP_READ, 0, 0, uintptr(size))
	if err != nil {
		return nil, nil, os.NewSyscallError("MapViewOfFile", err)
	}
	// The view is outside Go's heap, so its address may be kept as an integer.
	first := (*byte)(unsafe.Add(nil, address))
	return unsafe.Slice(first, size), func() error { return syscall.UnmapViewOfFile(address) }, nil
}
