package galerkin_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

// The degrees decide which Gauss rule a form asks for, so these tests sweep them.

func TestSolveIsExactForACoefficientOfAnyDegree(t *testing.T) {
	x := ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{0, 1}}))
	for degree := 0; degree <= 80; degree += 2 {
		c := x.Pow(degree).AddScalar(1) // u = 1 solves −u″ + c·u = c
		p := galerkin.Problem{Reaction: c, Source: c, Left: galerkin.Neumann(0), Right: galerkin.Neumann(0)}
		near(t, fmt.Sprint("u(½) at degree ", degree), ppoly.Must(p.Solve(splines(0, 1, 32, 3))).At(0.5), 1, 1e-10)
	}
}

func TestEigenIsRightOnSplinesOfHighDegree(t *testing.T) {
	for degree := 10; degree <= 20; degree++ {
		values, _, err := galerkin.Problem{Convection: constant(2, 0, 1)}.Eigen(splines(0, 1, 2, degree), 1)
		if err != nil {
			t.Fatal(err)
		}
		near(t, fmt.Sprint("λ at degree ", degree), values[0], 1+math.Pi*math.Pi, 1e-8)
	}
}
