package galerkin

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/solve"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// contact keeps B-spline coefficients above those of an obstacle. B-splines are positive, so the spline stays above too.
type contact struct {
	space
	floor    []float64
	touching []bool // for each unknown; one step's set is the next one's first guess
	change   []float64
	wrong    []int
}

func newContact(s space, floor ppoly.Poly) *contact {
	knots, degree := s.splines.Knots, s.Degree()
	if knots == nil {
		panic(fault.New(s.op, fault.Invalid, "an obstacle needs a basis from BSplines or Wavelets"))
	}
	averages := make([]float64, s.Len())
	for j := range averages {
		own := knots[j+1:][:degree]
		averages[j] = min(max(floats.Sum(own)/float64(degree), own[0]), own[degree-1])
	}
	n := s.to - s.from
	return &contact{space: s, floor: floor.Batch(averages), touching: make([]bool, n), change: make([]float64, n)}
}

const (
	// contactSlack is the share of the solution's size by which it may pass the obstacle before that counts as contact.
	contactSlack = 1e-13
	// blockTries is how many exchanges of whole blocks may fail to help, before they are made one at a time.
	blockTries = 10
)

// solve adds to u the change δ with u + δ ≥ floor and b·δ ≥ load, with one of the two an equality in each row.
// It exchanges all rows that are on the wrong side, and falls back on Murty's rule, which cannot cycle.
// On entry and on return lu holds the factors of b with the touching rows pinned.
func (c *contact) solve(u []float64, b solve.Band, lu *solve.LU, load []float64, t float64) {
	size := max(floats.Norm(u, math.Inf(1)), floats.Max(c.floor))
	for side, j := range [2]int{0, len(u) - 1} {
		if fixed := j < c.from || j >= c.to; fixed && u[j] < c.floor[j]-1e-9*size {
			panic(fault.New(c.op, fault.Invalid, "at time %.6g the %s end is fixed at %v, below the obstacle's %v", t, sides[side], u[j], c.floor[j]))
		}
	}
	u, floor := c.unknowns(u), c.unknowns(c.floor)
	fewest, tries := math.MaxInt, 0
	for range 100 + 10*len(u) {
		for i, touching := range c.touching {
			if c.change[i] = load[i]; touching {
				c.change[i] = floor[i] - u[i]
			}
		}
		lu.Solve(c.change)
		slack := contactSlack * max(size, floats.Norm(c.change, math.Inf(1)))
		c.wrong = c.wrong[:0]
		for i, touching := range c.touching {
			if !touching && u[i]+c.change[i] < floor[i]-slack {
				c.wrong = append(c.wrong, i)
			} else if touching {
				if push, _ := b.RowTimes(i, c.change); push-load[i] < -slack*b.Diagonal(i) {
					c.wrong = append(c.wrong, i)
				}
			}
		}
		if len(c.wrong) == 0 {
			for i, change := range c.change {
				u[i] = max(u[i]+change, floor[i])
			}
			return
		}
		if tries++; len(c.wrong) < fewest {
			fewest, tries = len(c.wrong), 0
		}
		if tries > blockTries {
			c.wrong = c.wrong[:1]
		}
		for _, i := range c.wrong {
			c.touching[i] = !c.touching[i]
		}
		lu.Factor(b, c.touching)
	}
	panic(fault.New(c.op, fault.NoConvergence, "the contact with the obstacle does not settle at time %.6g; give more Steps", t))
}
