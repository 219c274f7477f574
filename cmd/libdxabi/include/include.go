// Package include holds dxabi.h, the C header that reads baked shaders and
// declares the functions of libdxabi.
package include

import _ "embed"

// Header is the text of dxabi.h.
//
//go:embed dxabi.h
var Header string
