package rdat

// RawSubobjects is the subobject table and the pools that it refers to, for a
// caller that checks references itself and leaves bad ones to [Reader.Subobject].
type RawSubobjects struct {
	Rows                    []byte
	Stride                  int // at least 24 if there are rows
	Strings, Indexes, Bytes []byte
}

// RawSubobjects gives views of the part.
func (r *Reader) RawSubobjects() RawSubobjects {
	rows, stride := r.subobjects.Raw()
	return RawSubobjects{rows, stride, r.strings.Data, r.indexes.Data, r.bytes.Data}
}

// Room gives the bytes that the part may yet expand by within its limit.
func (r *Reader) Room() int64 { return r.part.Room() }
