package source

import (
	"github.com/dxabi/dxabi/fast/abi"
	"github.com/dxabi/dxabi/fast/hlsl/internal/pp"
)

// The codes of errors. Those from CodeSyntax to CodeInvalidType are warnings
// where they cannot affect the interface.
const (
	CodeSyntax      abi.Code = "syntax"
	CodeUnknownType abi.Code = "unknown-type"
	CodeUndeclared  abi.Code = "undeclared-name"
	CodeAbsentType  abi.Code = "absent-type"
	CodeNotConstant abi.Code = "not-constant"
	CodeInvalidType abi.Code = "invalid-type"

	CodeRedefinition     abi.Code = "redefinition"
	CodeSourceLimit               = pp.CodeLimit
	CodeRegisterInvalid  abi.Code = "register-invalid"
	CodeRegisterClass    abi.Code = "register-class"
	CodeRegisterConflict abi.Code = "register-conflict"
	CodePackoffset       abi.Code = "packoffset-invalid"
	CodeEntryPoint       abi.Code = "entry-point"
	CodeSignature        abi.Code = "signature-invalid"
	CodeAttribute        abi.Code = "attribute-invalid"
	CodeExport           abi.Code = "export-invalid"
	CodeSubobject        abi.Code = "subobject-invalid"
	CodeMacroMissing     abi.Code = "macro-missing"
	CodeTableUnreadable  abi.Code = "binding-table-unreadable"

	CodeVulkanUnsupported abi.Code = "vulkan-unsupported"
	CodeVulkanUnbound     abi.Code = "vulkan-unbound"
)

// The codes of warnings.
const (
	CodeVulkanLayout       abi.Code = "vulkan-layout-invalid"
	CodeMatrixOrderDropped abi.Code = "matrix-order-dropped"
	CodeRegisterIgnored    abi.Code = "register-ignored"
	CodeNamespaceIgnored   abi.Code = "namespace-ignored"
	CodeMixedPackoffset    abi.Code = "packoffset-mixed"
	CodeMembersOverlap     abi.Code = "members-overlap"
	CodeConstantID         abi.Code = "constant-id-ignored"
	CodeInitializerIgnored abi.Code = "initializer-ignored"
	CodeBufferInConstants  abi.Code = "buffer-takes-room"
	CodeShiftMissed        abi.Code = "vulkan-shift-missed"
)
