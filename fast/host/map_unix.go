//go:build unix

package host

import (
	"os"
	"syscall"
)

// mapFile gives the size bytes of a file, which the system reads as they are used.
func mapFile(file *os.File, size int) (data []byte, release func() error, err error) {
	data, err = syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
	if err != nil {
		return nil, nil, os.NewSyscallError("mmap", err)
	}
	return data, func() error { return syscall.Munmap(data) }, nil
}
