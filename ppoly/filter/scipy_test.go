package filter_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
)

func TestAgainstSciPy(t *testing.T) {
	var cases []struct {
		Kind, Boundary        string
		X, Y, Weights, Before []float64
		Degree                int
		Sigma                 float64
	}
	if err := json.Unmarshal(ppoly.Must(os.ReadFile("testdata/scipy.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases: ", err)
	}
	named := map[string]filter.Boundary{}
	for _, b := range boundaries {
		named[b.String()] = b
	}
	for i, c := range cases {
		what, b := fmt.Sprint("case ", i, ", ", c.Kind, " ", c.Boundary), named[c.Boundary]
		switch c.Kind {
		case "lfilter":
			agree(t, what, filter.Causal(c.Weights...).Apply(c.X, filter.Zero), c.Y, 1e-13)
		case "lfiltic":
			agree(t, what, filter.Causal(c.Weights...).ApplyFrom(c.X, c.Before), c.Y, 1e-13)
		case "spline_filter":
			agree(t, what, filter.BSpline(c.Degree).ApplyArray(gpu.NewArray(c.X), b).Slice(), c.Y, 1e-14)
		case "spline_filter 3x4":
			f := filter.BSpline(c.Degree)
			agree(t, what, f.Columns(f.Rows(gpu.NewMatrix(3, 4, c.X), b), b).Array().Slice(), c.Y, 1e-14)
		case "gaussian_filter1d":
			scale := floats.Norm(c.X, math.Inf(1)) / floats.Norm(c.Y, math.Inf(1))
			agree(t, what, filter.Gaussian(c.Sigma).Apply(c.X, b), c.Y, 1e-3*scale)
		default:
			t.Errorf("%s is of no known kind", what)
		}
	}
}
