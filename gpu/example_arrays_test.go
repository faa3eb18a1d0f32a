package gpu_test

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
)

func ExampleReduceRows() {
	a := gpu.NewMatrix(2, 3, []float64{
		1, -5, 2,
		4, 0, -3,
	})
	weights := gpu.NewArray([]float64{1, 1, 2})
	size := gpu.Elements(a).Mul(gpu.Row(weights)).Abs()
	found := gpu.ReduceRows(size.Max(), size.ArgMax(), size.Sum())
	fmt.Println(found[0], found[1], found[2])
	// Output: [5 6] [1 2] [10 10]
}

// The table of distances is never stored.
func ExampleReduceColumns() {
	centres, points := gpu.NewArray([]float64{0, 10, 20}), gpu.NewArray([]float64{12, 1, 19, 5})
	distance := gpu.Column(centres).Sub(gpu.Row(points)).Abs()
	fmt.Println(gpu.ReduceColumns(distance.ArgMin())[0])
	// Output: [1 0 2 0]
}

func ExampleMatrix_MulVec() {
	a := gpu.Linspace(1, 6, 6).Reshape(2, 3)
	fmt.Println(a)
	fmt.Println(a.MulVec(gpu.NewArray([]float64{1, 0, -1})), a.MulVecTrans(gpu.NewArray([]float64{1, 1})))
	// Output:
	// [[1 2 3]
	//  [4 5 6]]
	// [-2 -2] [5 7 9]
}

func ExampleVector_Abs() {
	x := gpu.NewVector([]complex64{3 + 4i, -1, 3e30 + 4e30i})
	x.Abs(2, x)
	fmt.Println(x)
	// Output: [(10+0i) (2+0i) (1e+31+0i)]
}

// Conjugate gradients solve a·x = b, with the vectors on the device throughout.
func ExampleVector_Axpby() {
	a, b := gpu.NewMatrix(2, 2, []float64{4, 1, 1, 3}), []float64{6, 7}
	x, residual, direction := gpu.ZeroVector[float64](2), gpu.NewVector(b), gpu.NewVector(b)
	for residual.Norm(2) > 1e-12 {
		image, before := gpu.VectorOf[float64](a.MulVec(direction.Array())), residual.Dot(residual)
		step := before / direction.Dot(image)
		x.Axpby(step, direction, 1)
		residual.Axpby(-step, image, 1)
		direction.Axpby(1, residual, residual.Dot(residual)/before)
	}
	fmt.Printf("%.6f\n", x.Slice())
	// Output: [1.000000 2.000000]
}
