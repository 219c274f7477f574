//go:build !unix && !windows

package host

import (
	"io"
	"os"
)

// mapFile reads the size bytes of a file, since this system cannot map one.
func mapFile(file *os.File, size int) (data []byte, release func() error, err error) {
	data = make([]byte, size)
	_, err = io.ReadFull(file, data)
	return data, nil, err
}
