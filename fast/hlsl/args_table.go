package hlsl

import (
	"strings"
	"sync"
)

// A flagForm is a way of giving a flag its values.
type flagForm uint8

const (
	formBare     flagForm = iota // -Zpr
	formJoined                   // -Wno-conversion
	formEither                   // -DX or -D X
	formSeparate                 // -HV 2021
	formTwo                      // -opt-select a b
	formFour                     // -vkbr a b c d
)

// dxcFlags lists every flag of dxc by its form, as HLSLOptions.td has them. Those
// that [argParser.apply] does not name cannot change an interface: they choose
// outputs, messages and optimizations, or are read by [Options.vulkan].
var dxcFlags = [...]string{
	formBare: ` Zpr Zpc enable-16bit-types Gec Gis Vd ignore-line-directives
		pack-optimized pack_optimized pack-prefix-stable pack_prefix_stable export-shaders-only
		flegacy-macro-expansion flegacy-resource-reservation Qunused-arguments
		spirv metal link dumpbin recompile
		? help -help -help-hidden -version -all-warnings nologo verbose v H Vi WX no-warnings
		Zi Zs Zss Zsb Gfa Gfp Ges Od O0 O1 O2 O3 Cc Ni No Lx P Po M MD Odump ast-dump ast-dump-implicit fcgl
		Qstrip_reflect Qstrip_debug Qstrip_priv Qstrip_rootsignature Qstrip_reflect_from_dxil
		Qembed_debug Qsource_in_debug_module Qpdb_in_private Qkeep_reflect_in_dxil extractrootsignature
		res-may-alias res_may_alias all-resources-bound all_resources_bound
		no-legacy-cbuf-layout not_use_legacy_cbuf_load preserve-intermediate-values
		enable-lifetime-markers disable-lifetime-markers force-zero-store-lifetimes
		enable-payload-qualifiers disable-payload-qualifiers disable-exception-handling
		skip-serialization print-before-all print-after-all ignore-opt-semdefs
		fdiagnostics-color fdiagnostics-show-option fno-diagnostics-show-option
		funsafe-math-optimizations fno-unsafe-math-optimizations fassociative-math fno-associative-math
		fno-reciprocal-math ffinite-math-only fno-finite-math-only fsigned-zeros
		fhonor-nans fno-honor-nans fhonor-infinities fno-honor-infinities
		fdisable-loc-tracking fnew-inlining-behavior ftime-report ftime-trace
		fvk-invert-y fvk-use-dx-position-w fvk-support-nonzero-base-instance fvk-support-nonzero-base-vertex
		fvk-use-gl-layout fvk-use-dx-layout fvk-use-scalar-layout fvk-auto-shift-bindings
		fspv-use-legacy-buffer-matrix-order fspv-reflect fspv-flatten-resource-arrays fspv-reduce-load-size
		fspv-fix-func-call-arguments fspv-enable-maximal-reconvergence fspv-use-vulkan-memory-model
		fspv-use-unknown-image-format fspv-print-all fspv-use-emulated-heap fspv-use-descriptor-heap
		fspv-preserve-bindings fspv-preserve-interface `,
	formJoined: ` W verify Oconfig= fdiagnostics-color= fdiagnostics-format= fdiagnostics-show-category=
		ferror-limit= fconstexpr-depth= fconstexpr-steps= fconstexpr-backtrace-limit= flimited-precision=
		ftime-trace= ftime-trace-granularity=
		fvk-stage-io-order= fspv-debug= fspv-extension= fspv-target-env= fspv-entrypoint-name= `,
	formEither: ` T E D I import-binding-table force-rootsig-ver force_rootsig_ver setrootsignature
		Fo Fc Fh Fe Fd Fi Vn MF denorm verifyrootsignature setprivate getprivate `,
	formSeparate: ` HV auto-binding-space binding-table-define rootsig-define exports default-linkage
		Fre Frs Fsh encoding validator-version external external-fn precise-output
		opt-enable opt-disable memdep-block-scan-limit print-before print-after
		ignore-semdef override-semdef fspv-max-id `,
	formTwo: ` opt-select fvk-b-shift fvk-t-shift fvk-s-shift fvk-u-shift fvk-bind-globals
		fvk-bind-resource-heap fvk-bind-sampler-heap fvk-bind-counter-heap `,
	formFour: ` fvk-bind-register vkbr `,
}

// matchFlag finds the longest flag that an argument, without its - or /, can be.
func matchFlag(arg string) (name string, form flagForm) {
	forms := flagForms()
	for size := min(len(arg), flagLengthBound); size > 0; size-- {
		if form, ok := forms[arg[:size]]; ok && (size == len(arg) || form == formJoined || form == formEither) {
			return arg[:size], form
		}
	}
	return "", formBare
}

// flagLengthBound is at least the length of every flag.
const flagLengthBound = 64

var flagForms = sync.OnceValue(func() map[string]flagForm {
	forms := map[string]flagForm{}
	for form, list := range dxcFlags {
		for flag := range strings.FieldsSeq(list) {
			forms[flag] = flagForm(form)
		}
	}
	return forms
})

// separateValues tells how many of the following arguments belong to a flag.
func (f flagForm) separateValues(joined string) int {
	switch {
	case f == formSeparate, f == formEither && joined == "":
		return 1
	case f == formTwo:
		return 2
	case f == formFour:
		return 4
	}
	return 0
}
