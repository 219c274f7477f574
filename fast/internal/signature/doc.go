// Package signature reads the parts that list a stage's inputs, outputs and
// patch constants. Fields are of 32 bits unless marked:
//
//	part = count offset row{count} names
//	row  = [stream] name index systemValue type register mask:8 usage:8 pad:16 [precision]
//
// ISGN, OSGN and PCSG have neither optional field, OSG5 has the stream, and ISG1,
// OSG1 and PSG1 have both. A name is an offset into the part.
//
// Nothing here allocates on success, once the caller's list has grown.
package signature
