package abi

import (
	"encoding/json"
	"strings"
)

// Features are the optional hardware capabilities that a shader needs. The bits
// are those of the SFI0 part.
type Features uint64

// The features.
const (
	FeatureDoubles Features = 1 << iota
	FeatureRawBuffersVia4X
	FeatureUAVsAtEveryStage
	FeatureUAVs64
	FeatureMinimumPrecision
	FeatureDoubleExtensions
	FeatureShaderExtensions
	FeatureLevel9ComparisonFiltering
	FeatureTiledResources
	FeatureStencilRef
	FeatureInnerCoverage
	FeatureTypedUAVLoadFormats
	FeatureROVs
	FeatureViewportAndArrayIndex
	FeatureWaveOps
	FeatureInt64Ops
	FeatureViewID
	FeatureBarycentrics
	FeatureNativeLowPrecision
	FeatureShadingRate
	FeatureRaytracingTier11
	FeatureSamplerFeedback
	FeatureAtomicInt64OnTyped
	FeatureAtomicInt64OnGroupShared
	FeatureMeshDerivatives
	FeatureResourceHeapIndexing
	FeatureSamplerHeapIndexing
	_
	FeatureAtomicInt64OnHeap
	FeatureAdvancedTextureOps
	FeatureWritableMSAATextures
	FeatureSampleCmpGradientOrBias
	FeatureExtendedCommandInfo
)

var featuresNames = [...]string{
	"doubles", "rawBuffersVia4X", "uavsAtEveryStage", "uavs64", "minimumPrecision",
	"doubleExtensions", "shaderExtensions", "level9ComparisonFiltering", "tiledResources",
	"stencilRef", "innerCoverage", "typedUAVLoadFormats", "rovs", "viewportAndArrayIndex",
	"waveOps", "int64Ops", "viewID", "barycentrics", "nativeLowPrecision", "shadingRate",
	"raytracingTier11", "samplerFeedback", "atomicInt64OnTyped", "atomicInt64OnGroupShared",
	"meshDerivatives", "resourceHeapIndexing", "samplerHeapIndexing", "",
	"atomicInt64OnHeap", "advancedTextureOps", "writableMSAATextures", "sampleCmpGradientOrBias",
	"extendedCommandInfo",
}

// String lists the flags that are set, by the names used in JSON.
func (f Features) String() string { return strings.Join(flagNames(featuresNames[:], f), ", ") }

// MarshalJSON writes a list of names.
func (f Features) MarshalJSON() ([]byte, error) { return json.Marshal(flagNames(featuresNames[:], f)) }

// UnmarshalJSON reads a list of names.
func (f *Features) UnmarshalJSON(data []byte) error {
	return parseFlags(featuresNames[:], "feature", data, f)
}
