package main

/*
#include <stdlib.h>
#include "include/dxabi.h"

static int call_include(const dxabi_input *input, const char *path, const void **data, size_t *size) {
  return input->include(input->user, path, data, size);
}
*/
import "C"

import (
	"bytes"
	"errors"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/dxabi/dxabi/fast/abi"
)

// version is set by scripts/release. Other builds take theirs from the module.
var version string

var writeVersion sync.Once

// dxabiGoVersion fills a static buffer, which a leak checker does not report.
//
//export dxabiGoVersion
func dxabiGoVersion(zeroed unsafe.Pointer, size C.size_t) {
	writeVersion.Do(func() {
		info, found := debug.ReadBuildInfo()
		if found && version == "" {
			version = info.Main.Version
		}
		copy(view(zeroed, size-1), version)
	})
}

//export dxabiGoReflect
func dxabiGoReflect(in *C.dxabi_input) *C.dxabi_result {
	return toC(run(func(c *call) error { return c.reflect(fromC(in)) }))
}

//export dxabiGoDiff
func dxabiGoDiff(before, after *C.dxabi_input) *C.dxabi_result {
	return toC(run(func(c *call) error { return c.diff(fromC(before), fromC(after)) }))
}

//export dxabiGoCheck
func dxabiGoCheck(inputs *C.dxabi_input, count C.size_t, rootSignature *C.dxabi_input, flags C.uint32_t) *C.dxabi_result {
	return toC(run(func(c *call) error {
		if inputs == nil || count > abi.MaxShadersInFile || flags&^C.DXABI_CHECK_PIPELINE != 0 {
			return errors.New("dxabi_check was given no inputs, too many, or a flag that it does not know")
		}
		var shaders, root []*inputFile
		all := unsafe.Slice(inputs, count)
		for i := range all {
			shaders = append(shaders, fromC(&all[i]))
		}
		if rootSignature != nil {
			root = append(root, fromC(rootSignature))
		}
		return c.check(shaders, root, flags&C.DXABI_CHECK_PIPELINE != 0)
	}))
}

// view gives the host's bytes without copying them. One byte past the limit is enough for the
// loader to refuse them.
func view(data unsafe.Pointer, size C.size_t) []byte {
	return unsafe.Slice((*byte)(data), min(size, abi.MaxFileSize+1))
}

// fromC gives nil for an input with a null pointer where one is needed.
func fromC(in *C.dxabi_input) *inputFile {
	if in == nil || in.data == nil && in.size > 0 || in.args == nil && in.arg_count > 0 {
		return nil
	}
	file := &inputFile{name: C.GoString(in.name), data: view(in.data, in.size)}
	for _, arg := range unsafe.Slice(in.args, min(in.arg_count, abi.MaxArguments+1)) {
		if arg == nil {
			return nil
		}
		file.args = append(file.args, C.GoString(arg))
	}
	if in.include == nil {
		return file
	}
	file.include = func(path string) ([]byte, bool) {
		name := C.CString(path)
		defer C.free(unsafe.Pointer(name))
		var data unsafe.Pointer
		var size C.size_t
		if C.call_include(in, name, &data, &size) == 0 || data == nil && size > 0 {
			return nil, false
		}
		return bytes.Clone(view(data, size)), true
	}
	return file
}

// toC puts a result and all that it points to in one block, which dxabi_free frees. The parts
// are in order of decreasing alignment.
func toC(r *result) *C.dxabi_result {
	findingsSize := len(r.findings) * C.sizeof_dxabi_finding
	size := C.sizeof_dxabi_result + findingsSize + len(r.baked) + r.text.Len() + 1
	for _, f := range r.findings {
		size += len(f.code) + len(f.message) + len(f.pos.File) + 3
	}
	free := unsafe.Slice((*byte)(C.malloc(C.size_t(size))), size)
	clear(free)
	take := func(n int) unsafe.Pointer {
		start := unsafe.Pointer(unsafe.SliceData(free))
		free = free[n:]
		return start
	}
	text := func(s string) *C.char { return (*C.char)(take(copy(free, s) + 1)) }

	out := (*C.dxabi_result)(take(C.sizeof_dxabi_result))
	out.status, out.finding_count = C.uint32_t(r.status), C.size_t(len(r.findings))
	out.findings = (*C.dxabi_finding)(take(findingsSize))
	if r.baked != nil {
		out.baked, out.baked_size = take(copy(free, r.baked)), C.size_t(len(r.baked))
		out.shader = C.dxabi_lib_open(out.baked, out.baked_size)
	}
	out.text = text(r.text.String())
	for i, f := range r.findings {
		unsafe.Slice(out.findings, len(r.findings))[i] = C.dxabi_finding{
			code: text(f.code), message: text(f.message), file: text(f.pos.File),
			line: C.uint32_t(f.pos.Line), column: C.uint32_t(f.pos.Column), severity: C.uint32_t(f.severity),
		}
	}
	return out
}
