package rdat

import "github.com/dxabi/dxabi/fast/internal/wire"

// RawSubobjects is the subobject table and the pools that it refers to, unchecked,
// for a caller that follows each reference once and leaves bad records to
// [Reader.Subobject]. What it reads it must count with [Reader.Spend].
type RawSubobjects struct {
	Rows                    *wire.Table
	Strings, Indexes, Bytes []byte
}

// RawSubobjects lends them until the next Reset.
func (r *Reader) RawSubobjects() RawSubobjects {
	return RawSubobjects{&r.subobjects, r.strings.Data, r.indexes.Data, r.bytes.Data}
}

// Room gives what may yet be spent.
func (r *Reader) Room() int64 { return r.part.Room() }

// Spend counts size bytes, which must be within [Reader.Room], against [abi.MaxPartExpansion].
func (r *Reader) Spend(size int64) {
	if size > 0 {
		r.part.Spend(0, size)
	}
}
