// Package linear stands for a user's own vectors and matrices.
package linear

type (
	Vec3 struct{ X, Y, Z float32 }
	Mat4 [16]float32
)
