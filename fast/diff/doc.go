// Package diff compares two versions of a shader's interface and tells which
// changes break a host that was written for the old one. docs/diff.md lists the
// changes and their verdicts.
//
// The two sides may come from anywhere: containers of either compiler, source or
// saved JSON. What one of them does not hold is not compared, and the report
// says so. A resource that the entry point does not use is no part of the
// interface.
//
// The shaders are only read, and a report shares nothing but strings with them.
package diff
