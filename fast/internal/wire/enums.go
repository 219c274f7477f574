package wire

import "github.com/dxabi/dxabi/fast/abi"

// InputPrimitive converts a D3D_PRIMITIVE. A patch of control points gives none.
func InputPrimitive(number uint32) abi.Primitive {
	return [...]abi.Primitive{
		1: abi.PrimitivePoint, 2: abi.PrimitiveLine, 3: abi.PrimitiveTriangle,
		6: abi.PrimitiveLineAdjacency, 7: abi.PrimitiveTriangleAdjacency, 8: abi.PrimitiveNone,
	}[min(number, 8)]
}

// OutputPrimitive converts the D3D_PRIMITIVE_TOPOLOGY of a geometry shader's streams.
func OutputPrimitive(number uint32) abi.Primitive {
	return [...]abi.Primitive{1: abi.PrimitivePoint, 3: abi.PrimitiveLine, 5: abi.PrimitiveTriangle, 6: abi.PrimitiveNone}[min(number, 6)]
}
