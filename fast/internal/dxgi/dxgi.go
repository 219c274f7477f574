// Package dxgi describes the DXGI formats that vertex data and render targets can have.
package dxgi

import (
	"strconv"
	"strings"
)

// A Format is a DXGI_FORMAT.
type Format struct {
	Name  string // without DXGI_FORMAT_
	Value uint32
	Uses  Use
}

// A Use is a set of things that a format can be for.
type Use uint8

// The uses.
const (
	Vertex Use = 1 << iota
	RenderTarget

	both = Vertex | RenderTarget
)

var formats = [...]Format{
	{"R32G32B32A32_FLOAT", 2, both}, {"R32G32B32A32_UINT", 3, both}, {"R32G32B32A32_SINT", 4, both},
	{"R32G32B32_FLOAT", 6, both}, {"R32G32B32_UINT", 7, both}, {"R32G32B32_SINT", 8, both},
	{"R16G16B16A16_FLOAT", 10, both}, {"R16G16B16A16_UNORM", 11, both}, {"R16G16B16A16_UINT", 12, both},
	{"R16G16B16A16_SNORM", 13, both}, {"R16G16B16A16_SINT", 14, both},
	{"R32G32_FLOAT", 16, both}, {"R32G32_UINT", 17, both}, {"R32G32_SINT", 18, both},
	{"R10G10B10A2_UNORM", 24, both}, {"R10G10B10A2_UINT", 25, both}, {"R11G11B10_FLOAT", 26, both},
	{"R8G8B8A8_UNORM", 28, both}, {"R8G8B8A8_UNORM_SRGB", 29, RenderTarget}, {"R8G8B8A8_UINT", 30, both},
	{"R8G8B8A8_SNORM", 31, both}, {"R8G8B8A8_SINT", 32, both},
	{"R16G16_FLOAT", 34, both}, {"R16G16_UNORM", 35, both}, {"R16G16_UINT", 36, both}, {"R16G16_SNORM", 37, both}, {"R16G16_SINT", 38, both},
	{"R32_FLOAT", 41, both}, {"R32_UINT", 42, both}, {"R32_SINT", 43, both},
	{"R8G8_UNORM", 49, both}, {"R8G8_UINT", 50, both}, {"R8G8_SNORM", 51, both}, {"R8G8_SINT", 52, both},
	{"R16_FLOAT", 54, both}, {"R16_UNORM", 56, both}, {"R16_UINT", 57, both}, {"R16_SNORM", 58, both}, {"R16_SINT", 59, both},
	{"R8_UNORM", 61, both}, {"R8_UINT", 62, both}, {"R8_SNORM", 63, both}, {"R8_SINT", 64, both},
	{"A8_UNORM", 65, RenderTarget}, {"R9G9B9E5_SHAREDEXP", 67, RenderTarget},
	{"B5G6R5_UNORM", 85, both}, {"B5G5R5A1_UNORM", 86, both}, {"B8G8R8A8_UNORM", 87, both}, {"B8G8R8X8_UNORM", 88, both},
	{"B8G8R8A8_UNORM_SRGB", 91, RenderTarget}, {"B8G8R8X8_UNORM_SRGB", 93, RenderTarget},
	{"B4G4R4A4_UNORM", 115, both}, {"A4B4G4R4_UNORM", 191, RenderTarget},
}

// Spelling gives a name as [Format.Name] has it: in capitals, without DXGI_FORMAT_.
func Spelling(name string) string { return strings.TrimPrefix(strings.ToUpper(name), "DXGI_FORMAT_") }

// Find gives the format with a name, in any spelling, if it can serve a use.
func Find(name string, use Use) (Format, bool) {
	name = Spelling(name)
	for _, f := range formats {
		if f.Name == name && f.Uses&use != 0 {
			return f, true
		}
	}
	return Format{}, false
}

// Widths gives the number of bits in each channel.
func (f Format) Widths() (bits []int) {
	channels, _, _ := strings.Cut(f.Name, "_")
	for _, digits := range strings.FieldsFunc(channels, func(r rune) bool { return r > '9' }) {
		n, _ := strconv.Atoi(digits)
		bits = append(bits, n)
	}
	return bits
}

// Size gives the bytes that one element takes.
func (f Format) Size() uint32 {
	total := 0
	for _, bits := range f.Widths() {
		total += bits
	}
	return uint32(total / 8)
}

// Kind gives how the channels are stored, such as FLOAT, UNORM or UINT.
func (f Format) Kind() string { return strings.Split(f.Name, "_")[1] }
