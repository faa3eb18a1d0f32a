package spline_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// scipyCase is an entry of the file that testdata/generate.py writes.
type scipyCase struct {
	Kind, Mode                   string
	X, Y, Slopes, Weights, Knots []float64
	Degree                       int
	Report                       spline.Smoothing
	At, Values, Derivatives      []float64
}

var padModes = map[string]filter.Boundary{
	"constant": filter.Zero, "edge": filter.Clamp, "wrap": filter.Periodic, "reflect": filter.Mirror, "symmetric": filter.Reflect,
}

func (c scipyCase) build(report *spline.Smoothing) (ppoly.Poly, error) {
	switch c.Kind {
	case "linear":
		return spline.Linear(c.X, c.Y)
	case "not-a-knot":
		return spline.Cubic(c.X, c.Y)
	case "natural":
		return spline.Cubic(c.X, c.Y, spline.Natural())
	case "clamped":
		return spline.Cubic(c.X, c.Y, spline.Clamped(c.Slopes[0], c.Slopes[1]))
	case "periodic":
		return spline.Cubic(c.X, c.Y, spline.Periodic())
	case "hermite":
		return spline.Hermite(c.X, c.Y, c.Slopes)
	case "pchip":
		return spline.Pchip(c.X, c.Y)
	case "akima":
		return spline.Akima(c.X, c.Y)
	case "fit":
		return spline.Fit(c.X, c.Y, c.Knots, spline.Weights(c.Weights), spline.Degree(c.Degree))
	case "bspline":
		return spline.BSpline(c.Knots, c.Y, c.Degree)
	case "smooth":
		return spline.Smooth(c.X, c.Y, spline.Weights(c.Weights), spline.Lambda(c.Report.Lambda), spline.Report(report))
	case "gcv":
		return spline.Smooth(c.X, c.Y, spline.Weights(c.Weights), spline.Report(report))
	case "uniform":
		return spline.Uniform(-1, 0.1, c.Y, c.Degree, padModes[c.Mode])
	}
	return ppoly.Poly{}, fmt.Errorf("unknown kind %q", c.Kind)
}

func scipyCases(t *testing.T) (cases []scipyCase) {
	if err := json.Unmarshal(ppoly.Must(os.ReadFile("testdata/scipy.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatal("no cases:", err)
	}
	return cases
}

// near compares relative to the largest value wanted.
func near(t *testing.T, name string, got, want []float64, tolerance float64) {
	t.Helper()
	gap, size := floats.Distance(got, want, math.Inf(1)), floats.Norm(want, math.Inf(1))
	if size == 0 {
		size = 1
	}
	if floats.HasNaN(got) || !(gap <= tolerance*size) {
		t.Errorf("%s: off by %.2g, relative; want %.2g", name, gap/size, tolerance)
	}
}

func TestAgreesWithSciPy(t *testing.T) {
	for i, c := range scipyCases(t) {
		t.Run(fmt.Sprint(i, c.Kind, c.Mode), func(t *testing.T) {
			var report spline.Smoothing
			f, tolerance := ppoly.Must(c.build(&report)), 1e-11
			if c.Kind == "gcv" {
				tolerance = 1e-3 // two searches for a flat minimum
			}
			near(t, "values", f.Batch(c.At), c.Values, tolerance)
			if c.Derivatives != nil {
				near(t, "derivatives", f.D().Batch(c.At), c.Derivatives, tolerance)
			}
			near(t, "λ", []float64{report.Lambda}, []float64{c.Report.Lambda}, tolerance)
			near(t, "freedom", []float64{report.DegreesOfFreedom}, []float64{c.Report.DegreesOfFreedom}, tolerance)
			near(t, "score", []float64{report.GCV}, []float64{c.Report.GCV}, min(tolerance, 1e-8))
		})
	}
}

func TestOrderDoesNotMatterAndSlicesAreLeftAlone(t *testing.T) {
	for i, c := range scipyCases(t) {
		want := ppoly.Must(c.build(nil)).Batch(c.At)
		for _, shuffle := range []bool{false, true} {
			d := c
			inputs := []*[]float64{&d.X, &d.Y, &d.Weights, &d.Slopes, &d.Knots}
			var before [][]float64
			for _, input := range inputs {
				values := slices.Clone(*input)
				if shuffle && len(values) == len(c.X) && (c.Kind != "clamped" || input != &d.Slopes) {
					rand.New(rand.NewPCG(1, 2)).Shuffle(len(values), func(a, b int) { values[a], values[b] = values[b], values[a] })
				}
				*input, before = values, append(before, slices.Clone(values))
			}
			f := ppoly.Must(d.build(nil))
			for k, input := range inputs {
				if !slices.Equal(*input, before[k]) {
					t.Errorf("case %d, %s: input %d was changed", i, c.Kind, k)
				}
				clear(*input)
			}
			near(t, fmt.Sprint("case ", i, ", ", c.Kind), f.Batch(c.At), want, 0)
		}
	}
}
