package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/dxabi/dxabi/fast/abi"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// StdinName stands for standard input in results and messages.
const StdinName = "<stdin>"

var (
	errTooLarge = fmt.Errorf("larger than %d MB, which is the limit", abi.MaxFileSize>>20)
	errTooMany  = fmt.Errorf("more than %d shaders in one file, which is the limit", abi.MaxShadersInFile)
)

// ReadFile reads the file at path, or stdin if path is "-", up to
// [abi.MaxFileSize]. Its error is an [abi.Diagnostics] that names the file.
func ReadFile(path string, stdin io.Reader) ([]byte, error) {
	var buf bytes.Buffer
	if err := readPath(&buf, path, stdin); err != nil {
		return nil, refusal(DisplayName(path), CodeUnreadable, err)
	}
	return buf.Bytes(), nil
}

// DisplayName gives path as results and messages name it.
func DisplayName(path string) string {
	if path == "-" {
		return StdinName
	}
	return path
}

// Text gives a text file as UTF-8, whichever byte order mark it starts with.
// Without one it is data itself.
func Text(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xef { // which starts no mark
		return data
	}
	text, _, _ := transform.Append(unicode.BOMOverride(transform.Nop), make([]byte, 0, len(data)), data) // neither decoder fails
	return text
}

func readPath(buf *bytes.Buffer, path string, stdin io.Reader) error {
	buf.Reset()
	if path == "-" {
		return readRest(buf, stdin)
	}
	return readDisk(buf, path)
}

func readDisk(buf *bytes.Buffer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return readRest(buf, file)
}

func readRest(buf *bytes.Buffer, r io.Reader) error {
	// A long stream gets all its room at once: doubling up to the limit takes four times that.
	const long = abi.MaxFileSize / 8
	sized := false
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > abi.MaxFileSize {
			return errTooLarge
		} else if err == nil {
			buf.Grow(int(info.Size()) + bytes.MinRead)
			sized = info.Size() >= long
		}
	}
	n, err := buf.ReadFrom(io.LimitReader(r, long))
	if err == nil && n == long {
		rest := abi.MaxFileSize + 1 - buf.Len()
		if !sized {
			buf.Grow(rest + bytes.MinRead)
		}
		_, err = buf.ReadFrom(io.LimitReader(r, int64(rest)))
	}
	if err != nil {
		return err
	}
	if buf.Len() > abi.MaxFileSize {
		return errTooLarge
	}
	return nil
}

// refusal gives err as an error in the named file.
func refusal(name string, code abi.Code, err error) abi.Diagnostics {
	if list, ok := errors.AsType[abi.Diagnostics](err); ok {
		return list
	}
	if inner, ok := err.(*fs.PathError); ok && inner.Path == name {
		err = inner.Err
	}
	return abi.Diagnostics{{Code: code, Pos: abi.Position{File: name}, Message: err.Error()}}
}
