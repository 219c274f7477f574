// Package signature reads the parts that list a stage's inputs, outputs and
// patch constants: ISGN, OSGN, PCSG and OSG5 from FXC, and ISG1, OSG1 and PSG1
// from either compiler. Results are the caller's.
package signature
