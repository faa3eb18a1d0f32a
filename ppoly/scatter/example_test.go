package scatter_test

import (
	"fmt"
	"math"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/scatter"
)

// sunflower returns points that fill the unit disc, and the heights 1 − x² − y² there.
func sunflower(n int) (x, y, heights []float64) {
	for i := range n {
		radius, angle := math.Sqrt((float64(i)+0.5)/float64(n)), 2*math.Pi*math.Phi*float64(i)
		x, y = append(x, radius*math.Cos(angle)), append(y, radius*math.Sin(angle))
		heights = append(heights, 1-radius*radius)
	}
	return x, y, heights
}

func ExampleMonomial() {
	m := scatter.NewMonomial(3, 2, 1)
	fmt.Println(m, m.Order(), m.At(2, 5), m.D(1, 1))
	fmt.Printf("%.0f\n", scatter.NewMonomial(1, 13).D(13).Scalar())
	// Output:
	// 3·x^2·y 3 60 6·x
	// 6227020800
}

func ExampleVandermonde() {
	basis := scatter.Basis(2, 2)
	fmt.Println(basis)
	fmt.Println(scatter.Vandermonde(basis, gpu.NewMatrix(2, 2, []float64{1, 2, 3, 4})))
	// Output:
	// [1 x y x^2 x·y y^2]
	// [[1 1 2 1 2 4]
	//  [1 3 4 9 12 16]]
}

func ExampleCloud_Derivative() {
	x, y, heights := sunflower(500)
	cloud := ppoly.Must(scatter.NewCloud(x, y))
	laplacian := ppoly.Must(cloud.Derivative(scatter.Laplacian(2)))
	fmt.Printf("%.6f\n", laplacian.Apply(heights)[:3])

	_, err := ppoly.Must(scatter.NewCloud([]float64{0, 1, 2, 3}, []float64{0, 1, 2, 3})).Derivative(scatter.Partial(1, 0), scatter.Order(1))
	fmt.Printf("%.100s\n", err)
	// Output:
	// [-4.000000 -4.000000 -4.000000]
	// ppoly: scatter.Cloud.Derivative: invalid argument: point 0 at (0, 0) has a degenerate neighbourhood:
}

func ExampleCloud_Interpolation() {
	x, y, heights := sunflower(500)
	cloud := ppoly.Must(scatter.NewCloud(x, y))
	newX, newY := []float64{0, 0.5, 0.3}, []float64{0, 0, 0.1}
	resample := ppoly.Must(cloud.Interpolation([][]float64{newX, newY}, scatter.Order(4)))
	fmt.Printf("%.6f\n", resample.Apply(heights))
	// Output: [1.000000 0.750000 0.900000]
}

func ExampleCloud_Along() {
	x, y, heights := sunflower(500)
	cloud := ppoly.Must(scatter.NewCloud(x, y))
	profile := ppoly.Must(cloud.Along(heights, []float64{-1, 0}, []float64{1, 0}, scatter.Order(4)))
	fmt.Printf("height %.6f in the middle, area %.6f\n", profile.At(1), profile.Integral())
	// Output: height 1.000000 in the middle, area 1.333333
}
