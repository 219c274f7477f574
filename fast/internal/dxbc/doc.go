// Package dxbc reads what FXC writes for shader models 4.0 to 5.1: the
// declarations among the tokens of a SHDR or SHEX part, and the names and
// layouts of the RDEF part. Results follow DXC's conventions, so that builds by
// the two compilers can be compared.
//
// The tokens are those of d3d12TokenizedProgramFormat.hpp. In RDEF, fields are of
// 32 bits unless marked, and names and tables are offsets into the part:
//
//	RDEF     = count buffers count bindings minor:8 major:8 stage:16 flags creator [sizes]
//	sizes    = magic header buffer binding variable type member slots
//	binding  = name type returnType dimension samples register count flags [space id]
//	buffer   = name count variables size flags type
//	variable = name offset size flags type default [texture textures sampler samplers]
//	type     = class:16 scalar:16 rows:16 columns:16 elements:16 count:16 members
//	           [subtype base count interfaces name]
//	member   = name type offset
//
// Model 5.0 adds the sizes of the records and the ends of variable and type;
// model 5.1 adds the end of binding.
//
// A [Reader] serves one goroutine and allocates nothing once its buffers have grown.
package dxbc
