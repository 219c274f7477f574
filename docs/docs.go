// Package docs gives the command the parts of the manual that it needs at run time,
// so that they are written once. It is not part of the released API.
package docs

import _ "embed" // for the files below

// Findings is the page that lists the codes of findings.
//
//go:embed findings.md
var Findings string
