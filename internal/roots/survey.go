package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A small cell that was cut from a large one, or left by a cancellation or an FFT, is far noisier than its own
// coefficients show. It gives itself away by carrying on its neighbour's polynomial, or by failing to meet its
// neighbours by amounts that are rounding for the continuous stretch that it belongs to.
const (
	// stretchRounding is the largest gap that is no jump, as a share of the continuous stretch's size.
	stretchRounding = 512 * eps
	// A gap is one sample of the noise, so it counts gapMargin times, for gapReach cells on either side.
	gapMargin, gapReach = 8, 8
	// mostInherited is the share of its size up to which a cell takes on the noise of a larger neighbour.
	mostInherited = 0x1p-16
	// sameTerm is the relative difference within which two leading terms are one.
	sameTerm = 0x1p-36
)

// cell is what the survey knows of a cell.
type cell struct {
	left, right float64 // the values at its ends
	size        float64 // bounds its values
	terms       float64 // bounds the values of the terms that it is the difference of
	noise       float64
}

// joint says how two cells meet.
type joint uint8

const (
	tight joint = iota // within their own rounding
	loose              // within the rounding of larger cells that they are continuous with
	jump               // not at all; so too at the bounds
)

// survey holds a Function's noise and continuity.
type survey struct {
	*Function
	cells     []cell
	joints    []joint // one for each breakpoint
	mostDrift float64 // the share of a cell's size above which drift is not worth computing
	cuts      []bool  // whether the cells beside a breakpoint are parts of one polynomial, up to sign
}

func (f *Function) survey() *survey {
	n := f.Mesh.N
	s := &survey{Function: f, cells: make([]cell, n), joints: make([]joint, n+1), cuts: make([]bool, n+1)}
	s.joints[0], s.joints[n] = jump, jump
	if f.Mesh.Kind != mesh.Dyadic {
		s.mostDrift = 1.0 / 16
	}
	gaps := gather(f, func(w *worker, from, to int) (found bool) {
		var before *cell
		var leadBefore term
		for i := max(from-1, 0); i < to; i++ {
			c := &s.cells[i]
			if i < from {
				c = new(cell) // another goroutine fills that one
			}
			lead := f.measure(w, i, c)
			if before != nil {
				if gap := math.Abs(c.left - before.right); gap > 2*(c.noise+before.noise) && gap > f.drift(w, i, i-1)+f.drift(w, i, i) {
					s.joints[i], found = jump, true
				}
				s.cuts[i] = math.Abs(math.Abs(f.leadRatio(i, leadBefore, lead))-1) < sameTerm
			}
			before, leadBefore = c, lead
		}
		return found
	})
	s.inherit()
	if slices.Contains(gaps, true) {
		s.findLoose()
		s.spreadGaps()
	}
	s.shareAcrossCuts()
	return s
}

// measure fills c with what cell i shows by itself, and returns its leading term.
func (f *Function) measure(w *worker, i int, c *cell) term {
	row, unit := f.row(w.buffer, i), f.unit()
	c.left, c.right = legendre.Ends(row)
	c.size = sumAbs(row)
	c.terms, c.noise = rounding(f.Rows[i*f.Width:][:f.Width], unit)
	if f.Minus != nil {
		size, noise := rounding(f.Minus[i*f.Width:][:f.Width], unit)
		c.terms, c.noise = c.terms+size, c.noise+noise
	}
	return leadOf(row)
}

// term is the last coefficient of a row that is not zero.
type term struct {
	degree int
	value  float64
}

func leadOf(row []float64) term {
	row = trimmed(row)
	return term{len(row) - 1, row[len(row)-1]}
}

// leadRatio compares the leading terms of the cells beside breakpoint i, as powers of x. It is 0 if their degrees
// differ or are 0.
func (f *Function) leadRatio(i int, a, b term) float64 {
	if a.degree != b.degree || a.degree == 0 {
		return 0
	}
	ratio := a.value / b.value
	if f.Mesh.Kind != mesh.Dyadic {
		for widths := f.Mesh.Width(i) / f.Mesh.Width(i-1); a.degree > 0; a.degree-- {
			ratio *= widths
		}
	}
	return ratio
}

// shareAcrossCuts gives all parts of one polynomial the noise of the largest. Whoever solves for a level below that
// noise trusts the cells further, so it stays well under the level.
func (s *survey) shareAcrossCuts() {
	most := math.Inf(1)
	if s.Level != 0 {
		most = 0x1p-20 * math.Abs(s.Level) * s.unit()
	}
	for from, to := 0, 1; from < len(s.cells); from, to = to, to+1 {
		if !s.cuts[to] {
			continue
		}
		noise := s.cells[from].noise
		for ; s.cuts[to] && s.joints[to] != jump; to++ {
			noise = max(noise, s.cells[to].noise)
		}
		for i := from; i < to; i++ {
			s.cells[i].noise = max(s.cells[i].noise, min(noise, most))
		}
	}
}

// drift returns how much cell j's value at its breakpoint i owes to the rounding of the breakpoint itself.
func (f *Function) drift(w *worker, i, j int) float64 {
	if f.Mesh.Kind == mesh.Dyadic {
		return 0
	}
	slope := 2 * legendre.EvalDerived(f.row(w.other, j), 1, float64(i-j))
	return math.Abs(slope) * min(2*eps*math.Abs(f.Mesh.Break(i))/f.Mesh.Width(j), 1.0/64)
}

func (s *survey) gap(i int) float64 { return math.Abs(s.cells[i].left - s.cells[i-1].right) }

// inherit passes each cell's own noise to the smaller cells that it meets. One that is smaller than that noise is
// believed if it leads on to a still smaller cell or to zero, as the tail of a B-spline does.
func (s *survey) inherit() {
	last, before := len(s.cells)-1, 0.0
	for i := range s.cells {
		c := &s.cells[i]
		var sides [2]float64
		if s.joints[i] == tight {
			sides[0] = before
		}
		if s.joints[i+1] == tight {
			sides[1] = s.cells[i+1].noise
		}
		before = c.noise
		larger := max(sides[0], sides[1])
		switch {
		case larger <= mostInherited*c.size:
			c.noise = max(c.noise, larger)
		case c.size > 0 && (c.size <= sides[0] || i == 0 && signOf(c.left, c.noise) != 0) &&
			(c.size <= sides[1] || i == last && signOf(c.right, c.noise) != 0) && c.size <= larger:
			c.noise = larger
		}
	}
}

// findLoose marks the gaps that are rounding for the continuous stretch on their left or on their right.
func (s *survey) findLoose() {
	size := 0.0
	cross := func(i, from int) {
		size = max(size, s.cells[from].terms)
		switch {
		case s.joints[i] != jump:
		case s.gap(i) <= stretchRounding*size:
			s.joints[i] = loose
		default:
			size = 0
		}
	}
	for i := 1; i < len(s.cells); i++ {
		cross(i, i-1)
	}
	size = 0
	for i := len(s.cells) - 1; i > 0; i-- {
		cross(i, i)
	}
}

func (s *survey) spreadGaps() {
	for i, j := range s.joints {
		if j != loose {
			continue
		}
		noise := gapMargin * s.gap(i)
		for k := i; k < i+gapReach && s.joints[k] != jump; k++ {
			s.cells[k].noise = max(s.cells[k].noise, noise)
		}
		for k := i; k > i-gapReach && s.joints[k] != jump; k-- {
			s.cells[k-1].noise = max(s.cells[k-1].noise, noise)
		}
	}
}
