// Package dxbc reads what FXC writes for shader models 4.0 to 5.1: the
// declarations among the tokens of a SHDR or SHEX part, as
// d3d12TokenizedProgramFormat.hpp defines them, and the names and layouts of the
// RDEF part. Results follow DXC's conventions, and are the caller's.
package dxbc
