package hostgen

const goBool = `// %[1]s is HLSL's bool, which takes four bytes. Zero is false.
type %[1]s uint32

// %[1]sOf converts b.
func %[1]sOf(b bool) %[1]s {
	if b {
		return 1
	}
	return 0
}`

const goHalf = `// %[1]s is the bits of a 16-bit float.
type %[1]s uint16

// %[1]sOf rounds f to the nearest 16-bit float.
func %[1]sOf(f float32) %[1]s {
	sign, bits := %[1]s(math.Float32bits(f)>>16)&0x8000, math.Float32bits(f)&0x7fffffff
	switch {
	case bits > 0x7f800000: // NaN
		return sign | 0x7e00
	case bits >= 0x47800000: // infinite
		return sign | 0x7c00
	case bits < 0x38800000: // subnormal
		return sign | %[1]s(math.Float32bits(math.Float32frombits(bits)+0.5))
	}
	return sign | %[1]s((bits-0x38000000+0xfff+bits>>13&1)>>13)
}`

const goPadded = `// %[1]s is %[2]s.
type %[1]s struct {
	head [%[4]d]struct {
		value %[3]s
		_ [%[5]d]byte
	}
	last %[3]s
}

// Len returns the number of items.
func (a *%[1]s) Len() int { return %[6]d }

// At returns a pointer to item i.
func (a *%[1]s) At(i int) *%[3]s {
	if i == len(a.head) {
		return &a.last
	}
	return &a.head[i].value
}

// Assign sets the first items to values.
func (a *%[1]s) Assign(values ...%[3]s) {
	for i := range values {
		*a.At(i) = values[i]
	}
}`

const goUnaligned = `// %[1]s is %[2]s.
type %[1]s [%[4]d]byte

// Get returns the value.
func (u *%[1]s) Get() (v %[3]s) {
	*(*%[1]s)(unsafe.Pointer(&v)) = *u
	return v
}

// Set stores v.
func (u *%[1]s) Set(v %[3]s) { *u = *(*%[1]s)(unsafe.Pointer(&v)) }`
