package ppoly_test

import (
	"errors"
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func ExampleNew() {
	// Two cells of width 1/2: t², and then 1 − t.
	f := ppoly.Must(ppoly.New(ppoly.Piece{D: 1, A: 0, B: 2}, [][]float64{{0, 0, 1}, {1, -1, 0}}))
	fmt.Println(f)
	fmt.Printf("%.4g\n", f.Batch([]float64{0.25, 0.75, 2}))
	// Output:
	// Poly of degree 2 on [0, 1] in 2 cells, in powers of t (0 to 1 across each cell):
	//   [0, 0.5): t^2
	//   [0.5, 1]: 1 - t
	// [0.25 0.5 0]
}

func ExampleFromBreaks() {
	kink := ppoly.Must(ppoly.FromBreaks([]float64{0, 0.3, 1}, [][]float64{{0.3, -0.3}, {0, 0.7}}))
	fmt.Printf("%.4g %v\n", kink.Integral(), kink.Mul(ppoly.Box(0.1, 0.5)).Breaks())
	// Output: 0.29 [0.1 0.3 0.5]
}

func ExamplePoly_Convolution() {
	box := ppoly.BSpline(1)
	fmt.Println(box.Convolution(box).Convolution(box))
	// Output:
	// Poly of degree 2 on [0, 3] in 3 cells, in powers of t (0 to 1 across each cell):
	//   [0, 1): 0.5 t^2
	//   [1, 2): 0.5 + t - t^2
	//   [2, 3]: 0.5 - t + 0.5 t^2
}

func ExamplePoly_Op() {
	// The hat is a sum of three half-size copies of itself.
	hat := ppoly.BSpline(2)
	copies := hat.Op(1, 0).Add(hat.Op(1, 1).MulScalar(2)).Add(hat.Op(1, 2))
	fmt.Println(copies.Support(), copies.Sub(hat.MulScalar(copies.At(1))).Norm() < 1e-15)
	// Output: {1 0 4} true
}

func ExamplePoly_Mul() {
	hat := ppoly.BSpline(2)
	square := hat.Mul(hat)
	fmt.Printf("degree %d, integral %.6f, as Dot gives: %.6f\n", square.Degree(), square.Integral(), hat.Dot(hat))
	// Output: degree 2, integral 0.666667, as Dot gives: 0.666667
}

func ExamplePoly_D() {
	fmt.Println(ppoly.BSpline(2).D())
	// Output:
	// Poly of degree 0 on [0, 2] in 2 cells, in powers of t (0 to 1 across each cell):
	//   [0, 1): 1
	//   [1, 2]: -1
}

func ExamplePoly_Antiderivative() {
	hat := ppoly.BSpline(2)
	fmt.Printf("%.4g\n", hat.Antiderivative().Batch([]float64{1, 2, 3}))
	fmt.Printf("%.4g\n", hat.Segment(ppoly.Piece{B: 5}).Antiderivative().At(3))
	// Output:
	// [0.5 1 1]
	// 1
}

func ExamplePoly_Cr() {
	fine := ppoly.BSpline(3).Upscale(4)
	crude := fine.Cr()
	fmt.Println(fine.Len(), crude.Len(), crude.Sub(fine).Norm() < 1e-14)
	// Output: 48 24 true
}

func ExamplePoly_String() {
	fmt.Println(ppoly.BSpline(2).Upscale(2).T(1 << 40))
	// Output:
	// Poly of degree 1 on [1099511627776, 1099511627778] in 8 cells, in powers of t (0 to 1 across each cell):
	//   [1099511627776, 1099511627776.25): 0.25 t
	//   [1099511627776.25, 1099511627776.5): 0.25 + 0.25 t
	//   [1099511627776.5, 1099511627776.75): 0.5 + 0.25 t
	//   … 2 more cells
	//   [1099511627777.25, 1099511627777.5): 0.75 - 0.25 t
	//   [1099511627777.5, 1099511627777.75): 0.5 - 0.25 t
	//   [1099511627777.75, 1099511627778]: 0.25 - 0.25 t
}

func ExamplePoly_BatchArray() {
	xs := gpu.Linspace(0, 2, 5) // on the GPU, if there is one
	fmt.Println(ppoly.BSpline(2).BatchArray(xs))
	// Output: [0 0.5 1 0.5 0]
}

func ExamplePoly_Periodic() {
	fmt.Println(ppoly.BSpline(2).Periodic().Batch([]float64{-0.5, 3, 100.25}))
	// Output: [0.5 1 0.25]
}

func ExampleCombine() {
	hat := ppoly.BSpline(2)
	polygon := ppoly.Combine([]float64{3, 1, 2}, []ppoly.Poly{hat, hat.T(1), hat.T(2)})
	fmt.Println(polygon.Batch([]float64{1, 2, 3}))
	// Output: [3 1 2]
}

func ExampleTry() {
	err := ppoly.Try(func() { ppoly.BSpline(4).Pow(-1) })
	fmt.Println(errors.Is(err, ppoly.ErrInvalid), err)
	// Output: true ppoly: Pow: invalid argument: the power -1 is negative
}
