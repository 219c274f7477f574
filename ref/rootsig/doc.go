// Package rootsig is the plain twin of fast/rootsig's Decoder: it states the
// binary form of a root signature as one struct per record, after DXC's
// DeserializeRootSignature and, for version 1.2, d3d12.h.
//
// Results belong to the caller, and any goroutines may call [Decode] at once.
package rootsig
