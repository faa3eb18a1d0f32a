package dist

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

const (
	// A cell's error may be peakTolerance of its largest value and troughTolerance of its smallest. The second keeps
	// cells narrow in the tails, since a row is only as accurate as its largest value.
	peakTolerance   = 1e-13
	troughTolerance = 1e-10
	// noiseMargin is how much a fit magnifies the noise in its samples.
	noiseMargin = 8
	// maxMisfit is the error in a probability beyond which a fit is refused.
	maxMisfit = 1e-2
	// narrowest keeps cells clear of the subnormal numbers.
	narrowest = 1e-290
)

// A target is a density that is known point by point.
type target interface {
	// sample fills s for the cell [a, b].
	sample(a, b float64, s *samples)
	// mass returns the integral over [a, b] and its uncertainty, which is +Inf if it is not known.
	// It reveals features that fall between the samples.
	mass(a, b float64) (mass, uncertainty float64)
	// cut returns the best place near the middle of [a, b] for a breakpoint.
	cut(a, b float64) float64
	// affords reports whether a fit of so many cells may be refined further. It is urgent if the worst is of no use.
	affords(cells int, urgent bool) bool
}

// samples holds a target's values at samplePlaces, and their rounding errors.
type samples struct{ values, noise [sampleCount]float64 }

// piece is one cell of a fit.
type piece struct {
	a, b         float64
	row          [fitWidth]float64
	peak         float64
	err, allowed float64 // in the maximum norm
	massKnown    bool    // the integral is right, whatever the error
}

func (p *piece) width() float64 { return p.b - p.a }

// flatten keeps only the mass of a piece whose shape means nothing, and would swing below zero.
func (p *piece) flatten() {
	p.row, p.err = [fitWidth]float64{max(p.row[0], 0)}, min(p.err+p.peak, 2*math.Abs(p.row[0]))
}

// fitPiece projects the target on one cell.
func fitPiece(t target, a, b float64) *piece {
	var s samples
	t.sample(a, b, &s)
	p := &piece{a: a, b: b, allowed: math.Inf(1)}
	loudest := 0.0
	for n, v := range s.values {
		p.peak, loudest = max(p.peak, math.Abs(v)), max(loudest, s.noise[n])
		p.allowed = min(p.allowed, max(troughTolerance*v, noiseMargin*s.noise[n]))
	}
	p.allowed = min(p.allowed, max(peakTolerance*p.peak, noiseMargin*loudest))
	p.err = project(&p.row, &s.values)

	mass, uncertainty := t.mass(a, b)
	p.massKnown = finite(uncertainty)
	if missed := mass/p.width() - p.row[0]; math.Abs(missed) > uncertainty/p.width()+p.allowed {
		p.row[0] += missed
		p.err += math.Abs(missed)
	}
	return p
}

// fit approximates a target of integral 1 on [lo, hi].
func fit(op string, t target, lo, hi float64) (*density, loss) {
	pieces, _ := refine(t, []float64{lo, hi}, 1, negligible)
	f, lost, _ := assemble(op, pieces)
	return f, lost
}

// assemble returns the density that the pieces make, what was lost, and their integral.
func assemble(op string, pieces []*piece) (*density, loss, float64) {
	pieces = merge(pieces)
	breaks, rows := []float64{pieces[0].a}, make([][]float64, len(pieces))
	width, found, misfit, local := 1, 0.0, 0.0, 0.0
	for _, p := range pieces {
		width = max(width, p.chop())
		found += p.row[0] * p.width()
		if p.massKnown && p.err > p.allowed { // its error does not reach the probabilities in other cells
			misfit, local = misfit+p.allowed*p.width(), max(local, p.err*p.width())
		} else {
			misfit += p.err * p.width()
		}
	}
	if misfit += local; misfit > maxMisfit*found && found > 0 {
		panic(fault.New(op, fault.NoConvergence,
			"the density is resolved only to %.2g in probability; it may be too rough or noisy, or have too strong a pole", misfit/found))
	}
	for i, p := range pieces {
		breaks, rows[i] = append(breaks, p.b), p.row[:width]
	}
	f, dropped, err := newDensity(breaks, rows, negligible)
	fault.Check(op, err)
	return f, loss{dropped, misfit/found + dropped}, found
}

// refine splits the cells between the seeds, the worst first, until all are good or the target affords no more.
// They come back in order. total is about the target's integral, and floor is the share of it that any cell may be off by.
func refine(t target, seeds []float64, total, floor float64) (good []*piece, converged bool) {
	bad := worstFirst{total: total}
	file := func(p *piece) {
		p.allowed = max(p.allowed, floor*total/p.width())
		middle := p.a + p.width()/2
		if p.err > p.allowed && p.a < middle && middle < p.b && p.width() > narrowest {
			heap.Push(&bad, p)
			return
		}
		if p.err > 1e-3*p.peak {
			p.flatten()
		}
		good = append(good, p)
	}
	for i, x := range seeds[1:] {
		file(fitPiece(t, seeds[i], x))
	}
	for bad.Len() > 0 && t.affords(len(good)+bad.Len(), bad.badness(0) > 0.1) {
		p := heap.Pop(&bad).(*piece)
		x := t.cut(p.a, p.b)
		file(fitPiece(t, p.a, x))
		file(fitPiece(t, x, p.b))
	}
	for _, p := range bad.pieces {
		if p.err > p.row[0] {
			p.flatten()
		}
		good = append(good, p)
	}
	slices.SortFunc(good, func(p, q *piece) int { return cmp.Compare(p.a, q.a) })
	return good, bad.Len() == 0
}

// merge joins neighbours that one polynomial serves, such as those that the search for a kink leaves on its sides.
func merge(pieces []*piece) []*piece {
	var merged []*piece
	for _, p := range pieces {
		for len(merged) > 0 {
			both := joined(merged[len(merged)-1], p)
			if both == nil {
				break
			}
			p, merged = both, merged[:len(merged)-1]
		}
		merged = append(merged, p)
	}
	return merged
}

// joined returns the projection of two neighbours on one cell, or nil if that is not accurate enough.
func joined(left, right *piece) *piece {
	both := &piece{a: left.a, b: right.b, peak: max(left.peak, right.peak), allowed: min(left.allowed, right.allowed)}
	var scratch [2*fitWidth + 2]float64
	parts, w := [2]*piece{left, right}, both.width()
	for _, p := range parts {
		legendre.AddProjection(both.row[:], p.row[:], (p.a-both.a)/w, p.width()/w, scratch[:])
	}
	for _, p := range parts {
		var part [fitWidth]float64
		legendre.Restrict(part[:], both.row[:], (p.a-both.a)/w, p.width()/w, scratch[:fitWidth])
		change := 0.0
		for k, c := range part {
			change += math.Abs(c - p.row[k])
		}
		if both.err = max(both.err, p.err+change); !(both.err <= both.allowed/2) {
			return nil
		}
	}
	return both
}

// chop clears the last coefficients where they are rounding, and returns how many remain.
func (p *piece) chop() int {
	n := fitWidth
	for ; n > 1; n-- {
		c := math.Abs(p.row[n-1])
		if c > float64(2*n)*epsilon*p.peak || c > 0 && p.err+c > p.allowed {
			break
		}
		p.row[n-1] = 0
		p.err += c
	}
	return n
}

// worstFirst is a heap of pieces by relative error. If the budget runs out, the far tails are what is left undone.
type worstFirst struct {
	pieces []*piece
	total  float64
}

func (h *worstFirst) badness(i int) float64 {
	p := h.pieces[i]
	return p.err / (math.Abs(p.row[0]) + 1e-12*h.total/p.width())
}

func (h *worstFirst) Len() int           { return len(h.pieces) }
func (h *worstFirst) Less(i, j int) bool { return h.badness(i) > h.badness(j) }
func (h *worstFirst) Swap(i, j int)      { h.pieces[i], h.pieces[j] = h.pieces[j], h.pieces[i] }
func (h *worstFirst) Push(p any)         { h.pieces = append(h.pieces, p.(*piece)) }

func (h *worstFirst) Pop() any {
	last := len(h.pieces) - 1
	p := h.pieces[last]
	h.pieces = h.pieces[:last]
	return p
}

// nearestCut chooses, among the places offered, the one inside (a, b) that is nearest the middle.
type nearestCut struct{ a, b, best, distance float64 }

func newNearestCut(a, b float64) nearestCut { return nearestCut{a, b, a + (b-a)/2, math.Inf(1)} }

// offer offers f's breakpoints, moved by shift.
func (c *nearestCut) offer(f *density, shift float64) {
	middle := c.a + (c.b-c.a)/2
	i := f.find(rounding.ExactSum(middle, -shift))
	for _, x := range f.breaks[i : i+2] {
		// A place within rounding of an end is that end, reached by another sum.
		x, margin := x+shift, 4*epsilon*math.Abs(x+shift)
		if c.a+margin < x && x < c.b-margin && math.Abs(x-middle) < c.distance {
			c.best, c.distance = x, math.Abs(x-middle)
		}
	}
}
