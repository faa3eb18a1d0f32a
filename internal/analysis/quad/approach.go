package quad

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/analysis/roots"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const (
	// negligible is the share of ∫|f| below which a step ends the approach.
	negligible = eps / 16
	// usualSteps lead as far as formulas can be trusted not to overflow or underflow. The approach to infinity always
	// takes so many, since f may rise again.
	usualSteps = 64
	// leastFloats is how many floats must remain before a finite end.
	leastFloats = 1 << 12
	// A step of so many cells, and more than the one before, means that f oscillates ever faster on the way.
	manyCells = 128
)

// A path is the points end + distance·ratio^k. With the ratio ½ it leads to the end, and with 2 to infinity.
type path struct{ end, distance, ratio float64 }

func (p path) at(k int) float64 { return p.end + p.distance*math.Pow(p.ratio, float64(k)) }

func (p path) infinite() bool { return p.ratio > 1 }

func (p path) goal() float64 {
	if p.infinite() {
		return math.Inf(int(math.Copysign(1, p.distance)))
	}
	return p.end
}

// reaches reports whether float64 can hold the path as far as point k.
func (p path) reaches(k int) bool {
	distance := math.Abs(p.at(k) - p.end)
	return max(1e-280, leastFloats*eps*math.Abs(p.end)) <= distance && distance <= 1e305
}

// A step is the integral between two neighbouring points of a path.
type step struct {
	estimate
	// faded is the integral of f times a weight that falls smoothly from 1 to 0 across the step. Sums that end so, and not
	// abruptly, do not ring when f oscillates.
	faded float64
	// swing is how far the running integral varies within the step. The integral converges only if that dies out.
	swing float64
	cells int
}

// approach integrates along a path, to its goal. size is ∫|f| elsewhere.
func (q *integrator) approach(p path, size float64) estimate {
	var steps []step
	settled := false // whether the last step was negligible
	for k := 0; p.reaches(k + 1); k++ {
		s, err := q.step(p, k, size)
		// A formula may overflow or underflow where it no longer matters, or very far along.
		if err != nil && !errors.Is(err, fault.NoConvergence) {
			if rest := q.heft(p, k); rest <= negligible*size && (settled || rest > 0) {
				return sum(steps)
			}
		}
		if err != nil && k >= usualSteps {
			break
		}
		if q.check(err); k >= usualSteps && q.vanishesAbruptly(p, k, size) {
			break
		}
		steps, size = append(steps, s), size+s.size
		settled = s.size <= negligible*size && (p.infinite() || size > 0)
		if settled && (k >= usualSteps || !p.infinite() && k > 8) && (size > 0 || k >= 4*usualSteps) || !settled && q.goesNoFurther(p, steps) {
			break
		}
	}
	if settled || size == 0 {
		total := sum(steps)
		if n := len(steps); n > 0 {
			total.err += 64 * steps[n-1].size
		}
		return total
	}
	total, ok := p.extrapolated(steps)
	if !ok {
		panic(fault.New(q.Op, fault.NoConvergence, "the integral diverges at x = %v, or converges too slowly to tell: "+
			"it has not begun to settle by x = %v", p.goal(), p.at(len(steps))))
	}
	return total
}

func (q *integrator) step(p path, k int, size float64) (step, error) {
	from, to := p.at(k), p.at(k+1)
	problem := q.Problem
	problem.Floor, problem.Survey = negligible/16*size/math.Abs(to-from), 16
	switch {
	case !p.infinite():
		problem.Survey += 512 >> min(k, 16)
	case size == 0 && k < usualSteps/2: // nothing has been found yet
		problem.Survey = 16384
	case k < usualSteps:
		problem.Survey = 512
	}
	g, err := q.fit(problem, from, to)
	if err != nil || g.size == 0 {
		return step{estimate: g.estimate}, err
	}
	return fault.Try(q.Op, func() step {
		exact := g.WithInherited(nil)
		running, weight := exact.Antiderivative(q.Op), fadeOut(q.Op, from, to)
		_, highest := roots.Max(q.Op, &running)
		_, lowest := roots.Min(q.Op, &running)
		return step{g.estimate, exact.Dots(q.Op, &weight)[0], highest - lowest, g.Len()}
	})
}

// vanishesAbruptly reports whether f drops from a value that matters to exactly 0 within a step. Very far along, that is
// the overflow of a denominator, as in x/(1 + x²).
func (q *integrator) vanishesAbruptly(p path, k int, size float64) bool {
	return q.f(p.at(k+1)) == 0 && q.heft(p, k) > negligible*size
}

// heft returns what step k would add if f kept its first value.
func (q *integrator) heft(p path, k int) float64 {
	return math.Abs(q.f(p.at(k)) * (p.at(k+1) - p.at(k)))
}

// goesNoFurther reports whether f's oscillation or its noise makes further steps useless.
func (q *integrator) goesNoFurther(p path, steps []step) bool {
	n := len(steps)
	if n < 6 {
		return false
	}
	last := steps[n-1]
	if last.cells > manyCells && 2*last.cells > 3*steps[n-2].cells && 2*steps[n-2].cells > 3*steps[n-3].cells {
		total, ok := p.extrapolated(steps)
		return ok && total.err <= max(finest, q.Tolerance)*total.size || last.cells*last.cells/steps[n-2].cells > q.MaxCells/2
	}
	// The fitter bears the noise that comes from rounding x, but not that of a formula which cancels ever more.
	const noisy, growth = 1e-11, 100
	roundingOfX := 16 * eps * math.Abs(p.at(n)/(p.at(n)-p.end))
	share := func(s step) float64 { return s.err / s.size }
	return share(last) > max(noisy+roundingOfX, growth*share(steps[0]), 16*q.Tolerance) && last.err > 64*negligible*sum(steps).size
}

func sum(steps []step) (total estimate) {
	var value rounding.Total
	for _, s := range steps {
		value.Add(s.value)
		total = total.plus(s.estimate)
	}
	total.value = value.Value()
	return total
}

// fadeOut returns the polynomial that falls from 1 at one point to 0 at another, with 16 derivatives that vanish at both.
func fadeOut(op string, from, to float64) core.Func {
	row := slices.Clone(fadeOutRow())
	for k := 1; k < len(row) && from > to; k += 2 {
		row[k] = -row[k]
	}
	m, err := mesh.FromBreaks([]float64{min(from, to), max(from, to)})
	fault.Check(op, err)
	return core.Computed(op, m, row, len(row))
}

// fadeOutRow is 1 − ∫₀ᵗ b/∫₀¹ b, for the bump b = (t·(1 − t))¹⁶.
var fadeOutRow = sync.OnceValue(func() []float64 {
	bump, arch := []float64{1}, []float64{1, 0, -1}
	for range 16 {
		next := make([]float64, len(bump)+2)
		legendre.Product(len(bump), len(arch)).ApplyPair(next, bump, arch)
		bump = next
	}
	row := make([]float64, len(bump)+1)
	legendre.Integrate(row, bump, -1/bump[0])
	row[0]++
	return row
})
