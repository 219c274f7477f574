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
	CodeNotUnderstood      abi.Code = "not-understood"
	CodeConstantsIndexed   abi.Code = "root-constants-indexed"
	CodeSamplerKind        abi.Code = "sampler-comparison"
	CodeDeniedParameter    abi.Code = "denied-parameter"
	CodeDevice             abi.Code = "device"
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
	CodeTessellation   abi.Code = "link-tessellation"
	CodeMixedCompilers abi.Code = "mixed-compilers"
	CodeInputLayout    abi.Code = "input-layout"
	CodeInputMissing   abi.Code = "input-missing"
	CodeInputOffset    abi.Code = "input-offset"
	CodeRenderTarget   abi.Code = "target-format"
	CodeTargetMissing  abi.Code = "target-missing"
	CodeFormatKind     abi.Code = "format-kind"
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
	CodeHitGroupData        abi.Code = "hit-group-data"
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

// The codes of findings in a work graph.
const (
	CodeNodeMissing abi.Code = "node-missing"
	CodeNodeRecord  abi.Code = "node-record"
	CodeNodeArray   abi.Code = "node-array"
	CodeGraphCycle  abi.Code = "graph-cycle"
	CodeGraphDepth  abi.Code = "graph-depth"
)

// The codes of findings that are only reported on request: the first two through
// [Options.Rules], and the last by [Survey.Unread].
const (
	CodeImplicitPadding abi.Code = "implicit-padding"
	CodeSDL             abi.Code = "sdl-gpu"
	CodeUnreadMember    abi.Code = "unread-member"
)
