package check

import "github.com/dxabi/dxabi/fast/abi"

// The codes of findings in one shader. Those of package rootsig, and
// resource.CodeOverlap, are reported too.
const (
	CodeBufferTooLarge     abi.Code = "cbuffer-too-large"
	CodeStrideTooLarge     abi.Code = "stride-too-large"
	CodeElementTooLarge    abi.Code = "element-too-large"
	CodeCoherentCounter    abi.Code = "coherent-counter"
	CodeThreadGroup        abi.Code = "thread-group-size"
	CodeUnboundResource    abi.Code = "unbound-resource"
	CodeUnsigned           abi.Code = "unsigned-container"
	CodeCorruptDigest      abi.Code = "corrupt-digest"
	CodeOpModel            abi.Code = "op-model"
	CodeOpStage            abi.Code = "op-stage"
	CodeMatrixMiscompiled  abi.Code = "matrix-miscompiled"
	CodeMisalignedMember   abi.Code = "misaligned-member"
	CodeNotChecked         abi.Code = "not-checked"
	CodeNotCovered         abi.Code = "not-covered"
	CodeRootDescriptorKind abi.Code = "root-descriptor-kind"
	CodeDeniedStage        abi.Code = "denied-stage"
	CodeConstantsTooSmall  abi.Code = "root-constants-too-small"
	CodeRootTooLarge       abi.Code = "root-too-large"
	CodeRootScope          abi.Code = "root-scope"
	CodeHeapFlag           abi.Code = "heap-flag"
	CodeInputLayoutFlag    abi.Code = "input-layout-flag"
)

// The codes of findings in a raster or mesh pipeline.
const (
	CodeStages         abi.Code = "pipeline-stages"
	CodeLinkMissing    abi.Code = "link-missing"
	CodeLinkRegister   abi.Code = "link-register"
	CodeLinkComponents abi.Code = "link-components"
	CodeLinkType       abi.Code = "link-type"
	CodeLinkUnwritten  abi.Code = "link-unwritten"
	CodeLinkUnconsumed abi.Code = "link-unconsumed"
	CodeMeshPayload    abi.Code = "mesh-payload"
	CodeRootMismatch   abi.Code = "root-mismatch"
	CodeRegisterLayout abi.Code = "register-layout"
	CodeRegisterReused abi.Code = "register-reused"
)

// The codes of findings in a ray-tracing state object.
const (
	CodeDuplicateExport     abi.Code = "duplicate-export"
	CodeUnresolved          abi.Code = "unresolved-export"
	CodeHitGroup            abi.Code = "hit-group"
	CodeHitGroupMismatch    abi.Code = "hit-group-mismatch"
	CodeBadAssociation      abi.Code = "bad-association"
	CodeAssociationConflict abi.Code = "association-conflict"
	CodeAmbiguousDefault    abi.Code = "ambiguous-default"
	CodeConfigMissing       abi.Code = "config-missing"
	CodeConfigMismatch      abi.Code = "config-mismatch"
	CodeConfigValue         abi.Code = "config-value"
	CodePayloadTooLarge     abi.Code = "payload-too-large"
	CodeAttributesTooLarge  abi.Code = "attributes-too-large"
	CodeRecursionDepth      abi.Code = "recursion-depth"
	CodeCallSignature       abi.Code = "call-root-mismatch"
	CodeCallCycle           abi.Code = "call-cycle"
	CodeLocalOverlap        abi.Code = "local-overlaps-global"
	CodeLocalSampler        abi.Code = "local-sampler-mismatch"
	CodeRecordTooLarge      abi.Code = "record-too-large"
	CodeCollectionFlags     abi.Code = "collection-flags"
	CodeLimit               abi.Code = "check-limit"
)
