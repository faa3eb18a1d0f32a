package filter_test

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
)

func ExampleCausal() {
	smooth := filter.Causal(0.5, -0.5) // y[j] = x[j]/2 + y[j−1]/2
	x := []float64{8, 8, 0, 0}
	fmt.Printf("%.4g\n", smooth.Apply(x, filter.Zero))
	fmt.Printf("%.4g\n", smooth.Apply(x, filter.Clamp))
	// Output:
	// [4 6 3 1.5]
	// [8 8 4 2]
}

func ExampleFilter_ApplyFrom() {
	fibonacci := filter.Causal(1, -1, -1)
	first := fibonacci.Apply([]float64{1, 0, 0, 0, 0}, filter.Zero)
	fmt.Println(first, fibonacci.ApplyFrom([]float64{0, 0, 0}, first[3:]))
	// Output: [1 1 2 3 5] [8 13 21]
}

func ExampleGaussian() {
	blur := filter.Gaussian(1)
	image := gpu.NewMatrix(3, 3, []float64{0, 0, 0, 0, 100, 0, 0, 0, 0})
	blurred := blur.Columns(blur.Rows(image, filter.Zero), filter.Zero)
	fmt.Printf("%.0f\n", blurred.Array().Slice())
	// Output: [6 10 6 10 16 10 6 10 6]
}

func ExampleBSpline() {
	c := filter.BSpline(3).ApplyArray(gpu.NewArray([]float64{1, 5, 2, 4}), filter.Mirror).Slice()
	fmt.Printf("%.4g\n%.4g\n", c, (c[0]+4*c[1]+c[2])/6)
	// Output:
	// [-2.667 8.333 -0.6667 6.333]
	// 5
}

func ExampleSummedArea() {
	fmt.Println(filter.SummedArea(gpu.NewMatrix(2, 3, []float64{1, 2, 3, 4, 5, 6})))
	// Output:
	// [[1 3 6]
	//  [5 12 21]]
}
