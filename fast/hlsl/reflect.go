package hlsl

import (
	"io/fs"
	"strings"

	"github.com/dxabi/dxabi/fast/abi"
)

// Reflect gives the interface of the named source as dxc would compile it with args,
// in one call. The shader is the caller's own, and has args in [abi.Shader.Args].
// Includes and response files are read from fsys too, and a nil fsys is the disk.
// Any goroutine may call it.
//
// An error in the source is an [abi.Diagnostics], and one in args is as from
// [ParseArgs]. Use a [Reflector] to see the warnings, or to read many shaders faster.
func Reflect(fsys fs.FS, name string, args ...string) (*abi.Shader, error) {
	fsys = diskIfNil(fsys)
	opts, err := ParseArgs(args, func(name string) ([]byte, error) { return fs.ReadFile(fsys, name) })
	if err != nil {
		return nil, err
	}
	var r Reflector
	shader, _, err := r.Reflect(fsys, name, opts)
	if err != nil {
		return nil, err
	}
	shader.Args, shader.Arguments = args, strings.Join(args, " ")
	return shader.Clone(), nil // the clone does not keep the Reflector's memory alive
}
