package display_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// In a notebook, a plot comes above the table.
func ExampleShow() {
	f := ppoly.BSpline(3)
	display.Show(f, "cells:", f.Len())
	// Output:
	// degree 2, 3 cells on [0, 3]; t runs from 0 to 1 across each cell
	//   cell    1   t   t²
	// [0, 1)    0   0  0.5
	// [1, 2)  0.5   1   -1
	// [2, 3]  0.5  -1  0.5
	// cells: 3
}

func ExampleShow_matrix() {
	display.Show("mass matrix", mat.NewDense(2, 2, []float64{2. / 3, 1. / 6, 1. / 6, 2. / 3}))
	// Output:
	// mass matrix
	// 2 × 2
	//           0         1
	// 0  0.666667  0.166667
	// 1  0.166667  0.666667
}

func ExamplePlot() {
	f := ppoly.BSpline(4)
	display.Show(display.Plot(f, f.D()).Labels("N4", "slope").Title("The cubic B-spline").XLabel("x"))
	// Output:
	// Plot: The cubic B-spline
	//   N4: degree 3, 4 cells on [0, 4]
	//   slope: degree 2, 4 cells on [0, 4]
}

func ExampleFigure_Add() {
	fig := display.Plot()
	for order := 1; order <= 2; order++ {
		fig.Add(fmt.Sprint("order ", order), ppoly.BSpline(order))
	}
	display.Show(fig)
	// Output:
	// Plot
	//   order 1: degree 0, 1 cell on [0, 1]
	//   order 2: degree 1, 2 cells on [0, 2]
}

func ExampleFigure_Save() {
	path := filepath.Join(os.TempDir(), "hat.pdf")
	if err := display.Plot(ppoly.BSpline(2)).Size(3.4, 2.2).Save(path); err != nil {
		log.Fatal(err)
	}
}

func ExampleFormula() {
	display.Show(display.Formula(ppoly.BSpline(3)))
	// Output:
	// f(x) =
	//   1/2 x²  for 0 ≤ x < 1
	//   1/2 + (x - 1) - (x - 1)²  for 1 ≤ x < 2
	//   1/2 - (x - 2) + 1/2 (x - 2)²  for 2 ≤ x ≤ 3
	//   0  otherwise
}

type signal struct {
	name  string
	shape ppoly.Poly
}

func (s signal) Display() any {
	return []any{display.Plot(s.shape).Title(s.name), "cells:", s.shape.Len()}
}

func ExampleDisplayer() {
	display.Show(signal{"A pulse", ppoly.BSpline(2)})
	// Output:
	// Plot: A pulse
	//   degree 1, 2 cells on [0, 2]
	// cells: 2
}
