// Package bitcode reads as much of an LLVM 3.7 module as reflection needs. It is the
// plain twin of fast/internal/bitcode, and states what both accept. A [Module] owns its
// memory and is for one goroutine at a time.
//
// # The stream
//
// Bits are read from the lowest of each byte. vbrN is a number in chunks of N bits, whose
// highest says that another follows; bits past the 64th are dropped. ID is as wide as the
// enclosing block says, and 2 bits at the top.
//
//	stream     = "BC" C0 DE block*
//	block      = ID=1 kind:vbr8 width:vbr4 align32 words:32 entry* ID=0 align32
//	entry      = block | definition | record
//	definition = ID=2 count:vbr5 format*count
//	format     = 1:1 literal:vbr8 | 0:1 (1:3 width:vbr5 | 2:3 width:vbr5 | 3:3 | 4:3)
//	                                     fixed            vbr              array char6
//	record     = ID=3 code:vbr6 count:vbr6 vbr6*count
//	           | ID≥4 code operand*       by the block's definition ID-4
//
// An array is a vbr6 count of operands in the one format that follows it, which is the
// last. Definitions in block 0, BLOCKINFO, are for the kind of block that its last record
// of code 1 named, and come before such a block's own.
//
// # What is read
//
// Reading starts at the first module block and ends with it. Of the blocks directly
// inside, BLOCKINFO, types and constants are read. [ScopeMetadata] adds metadata blocks,
// up to the first that has named metadata. [ScopeCode] adds the symbol table and, after
// the module, each function body with its constants. [ScopeDataFlow] adds both, and
// decodes global variables and the instructions that [Op] names. All other blocks are skipped by
// their length, and nothing in them is validated.
//
// # What is validated
//
// The first error stands. Its offset is that of the byte in which the entry at fault starts.
//
//   - Truncated: an entry runs past the end of its block, or a block past its parent's; a
//     number has not ended after 64 chunks.
//   - Corrupt: the magic is wrong; there is no module; a block's width is not from 2 to 32,
//     or it ends before its length; a definition is empty, has an array first or other than
//     second to last or of elements without width, a width over 32 or a vbr1; an ID has no
//     definition; a record lacks an operand that is read; the data layout is over 1024 bytes.
//   - Unsupported: blobs; a module version over 1; instructions that DXIL does not have.
//   - Limit: see [abi.MaxBitcodeEntries] and the limits beside it.
//
// A reference to a type or to metadata is checked only when it is followed, and the
// record that holds it is blamed. Indexes and counts over 2³²-1 read as that.
package bitcode
