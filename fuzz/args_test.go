package fuzz

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/dxabi/dxabi/fast/hlsl"
)

// FuzzArgs checks that any line is read or refused with a known error, and that
// it means the same in a response file.
func FuzzArgs(f *testing.F) {
	f.Add("dxc -T lib_6_6 /DA=1 -I inc -HV 2021 -exports a,b=c;d -Fo out a.hlsl -opt-select a b")
	f.Add(`-Tps_5_0 -Gec "-DS=\"a b\"" @self -auto-binding-space 3`)
	f.Add("-T rootsig_1_0 -E RS -spirv")
	f.Fuzz(func(t *testing.T, line string) {
		readFile := func(string) ([]byte, error) { return []byte(line), nil }
		direct, directErr := hlsl.ParseArgs(strings.Split(line, " "), readFile)
		filed, filedErr := hlsl.ParseArgs([]string{"@file"}, readFile)
		for _, err := range []error{directErr, filedErr} {
			if err != nil && !errors.Is(err, hlsl.ErrBadArgument) && !errors.Is(err, hlsl.ErrUnknownFlag) && !errors.Is(err, hlsl.ErrUnsupportedFlag) {
				t.Fatalf("error of no known kind: %v", err)
			}
		}
		special := func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"#@`, r) }
		if !strings.ContainsFunc(line, special) && !slices.Contains(strings.Split(line, " "), "") {
			agree(t, directErr == nil, filedErr == nil)
			agree(t, direct, filed)
		}
	})
}
