package abi

import "strings"

// PlainName gives a function's name without the types that DXC's mangling adds: Shade for
// "\x01?Shade@@YAXXZ". A name that is not mangled is returned as it is.
func PlainName(name string) string {
	if _, mangled, found := strings.Cut(name, "?"); found {
		name, _, _ = strings.Cut(mangled, "@")
	}
	return name
}
