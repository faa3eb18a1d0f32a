package ppoly

import (
	"fmt"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/approx"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Option adjusts [Approximate], [Poly.Compose] and [Poly.Div].
type Option struct{ apply func(*fitSettings) error }

type fitSettings struct {
	approx.Problem
	breaks []float64
}

// Tolerance sets the largest error, relative to the function's largest absolute value. The default, 0, means as small
// as rounding allows: about 4e-15, or the noise in the function's values if that is more.
func Tolerance(relative float64) Option {
	return Option{func(s *fitSettings) error {
		s.Tolerance = relative
		return checkTolerance(relative)
	}}
}

// Degree sets the highest degree that the result may have. The default is 24. A lower degree takes more cells.
func Degree(n int) Option {
	return Option{func(s *fitSettings) error {
		s.Degree = n
		return checkDegree(n)
	}}
}

// Breakpoints names points that the result keeps as breakpoints: known kinks and jumps, or the places of features too
// narrow to be found. They may come in any order, and those outside the bounds are ignored.
func Breakpoints(xs ...float64) Option {
	xs = slices.Clone(xs)
	return Option{func(s *fitSettings) error {
		if i := slices.IndexFunc(xs, func(x float64) bool { return x-x != 0 }); i >= 0 {
			return fault.Cause(fault.Invalid, "breakpoint %d is %v", i, xs[i])
		}
		s.breaks = append(s.breaks, xs...)
		return nil
	}}
}

// MaxCells sets the most cells that the result may have. The default is 10,000, plus 16 for each cell that the
// operands and [Breakpoints] make.
func MaxCells(n int) Option {
	return Option{func(s *fitSettings) error {
		if s.MaxCells = n; n < 1 {
			return fault.Cause(fault.Invalid, "MaxCells(%d) is below 1", n)
		}
		return nil
	}}
}

func checkTolerance(relative float64) error {
	if !(relative >= 0) || relative-relative != 0 {
		return fault.Cause(fault.Invalid, "the tolerance %v is negative or not finite", relative)
	}
	return nil
}

// Approximate returns a Poly on [lo, hi] that matches f to about machine precision, relative to f's largest absolute
// value. It finds jumps and kinks by itself, and uses the lowest degree that serves, up to 24.
//
// It calls f from the calling goroutine only, and only on [lo, hi]. It knows f from samples, so a feature narrower than
// a thousandth of the interval may need [Breakpoints]. At a breakpoint the result is f's limit, so f may be NaN there,
// as sin(x)/x is at 0. Any other NaN or infinity is an [ErrInvalid], and a function that cannot be resolved is an
// [ErrNoConvergence]; both say where.
func Approximate(f func(float64) float64, lo, hi float64, opts ...Option) (Poly, error) {
	const op = "Approximate"
	m, err := mesh.FromBreaks([]float64{lo, hi})
	if err != nil {
		return Poly{}, fault.Wrap(op, fmt.Errorf("the interval [%v, %v]: %w", lo, hi, err))
	}
	return approximateOn(op, f, m, opts)
}

func approximateOn(op string, f func(float64) float64, m mesh.Mesh, opts []Option) (Poly, error) {
	if f == nil {
		return Poly{}, fault.New(op, fault.Invalid, "the function is nil")
	}
	p, err := newProblem(m, opts)
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	p.Value = func(_ int, x, _ float64) float64 { return f(x) }
	return solveProblem(op, p)
}

// newProblem returns the problem of fitting on m with the options, still without its function.
func newProblem(m mesh.Mesh, opts []Option) (*approx.Problem, error) {
	const defaultDegree, baseCells, cellsPerCell = 24, 10_000, 16
	s := fitSettings{Problem: approx.Problem{Mesh: m, Degree: defaultDegree}}
	for _, opt := range opts {
		if opt.apply == nil {
			continue
		}
		if err := opt.apply(&s); err != nil {
			return nil, err
		}
	}
	var err error
	if inner := slices.DeleteFunc(s.breaks, func(x float64) bool { return x <= m.Lo || x >= m.Hi }); len(inner) > 0 {
		breaks := append(m.Breaks(), inner...)
		slices.Sort(breaks)
		s.Mesh, err = mesh.FromBreaks(slices.Compact(breaks))
	}
	if s.MaxCells == 0 {
		s.MaxCells = baseCells + cellsPerCell*s.Mesh.N
	}
	return &s.Problem, err
}

func solveProblem(op string, p *approx.Problem) (Poly, error) {
	if p.Mesh.N == 0 {
		return Poly{mesh: p.Mesh}, nil
	}
	m, rows, width, err := p.Solve()
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	f, err := fromValues(m, rows, width)
	return f, fault.Wrap(op, err)
}
