package wavelet

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	compressOp = "Family.Compress"

	// minTolerance is relative to the function's norm.
	minTolerance = 1e-13
	// A level may have this many active cells, or 16 for each of the function's coefficients if that is more.
	maxActiveCells = 1 << 20
)

// Compress returns a decomposition d of f with few terms, for which f.Sub(d.Reconstruct()).Norm() ≤ tolerance.
// It goes to finer levels only where f needs them, so a jump or a singularity costs a few terms a level. Then it drops
// the terms of least norm for as long as the measured error allows.
//
// The tolerance is absolute. One that is out of reach gives an error of kind [ppoly.ErrNoConvergence] that says why:
// it is below 1e-13·‖f‖, or it needs a million terms on one level, or cells narrower than 2^−48 of their distance from 0.
func (w Family) Compress(f ppoly.Poly, tolerance float64) (Decomposition, error) {
	return fault.Try(compressOp, func() Decomposition {
		if tolerance <= 0 || !finite.Is(tolerance) {
			panic(fault.New(compressOp, fault.Invalid, "the tolerance is %v; it must be positive and finite", tolerance))
		}
		return w.start(compressOp, f).compressed(tolerance)
	})
}

func (d Decomposition) compressed(tolerance float64) Decomposition {
	norm := d.original.Norm()
	if norm <= tolerance {
		return d
	}
	if tolerance < minTolerance*norm {
		panic(fault.New(compressOp, fault.NoConvergence, "the tolerance %.3g is below rounding, for a function of norm %.3g", tolerance, norm))
	}
	// Refinement only estimates its error, so if the measured one is too large, try again with a smaller target.
	var residual float64
	for _, target := range []float64{tolerance / 2, tolerance / 8, tolerance / 64} {
		full, stopped := d.refined(target)
		if residual = full.Residual(); residual <= tolerance {
			return full.thinned(tolerance)
		}
		if !(residual <= norm) { // worse than no terms at all, which finer cells would not mend
			break
		}
		fault.Check(compressOp, stopped)
	}
	panic(fault.New(compressOp, fault.NoConvergence, "rounding in the transform of %v leaves an error of %.3g, above the tolerance %.3g; "+
		"raise it, or take a family with more vanishing moments",
		d.family, residual, tolerance))
}

// refined approximates the original with an L2 error of about target. Level by level, it projects orthogonally on
// the active cells, accepts those with the least error, and splits the others, which stay active. If the cells get
// too narrow, it returns what it has, and why it stopped.
func (d Decomposition) refined(target float64) (full Decomposition, stopped error) {
	f, sh := d.original, d.shape
	d.coarse = levelWith(f, 1, math.Floor)
	cells, err := cellsOf(f, d.coarse)
	fault.Check(compressOp, err)
	active := []span{sh.cellsUnder(sh.widened(sh.positionsOver(cells)))}
	var (
		c       sequence
		changes []sequence // what each level adds to the one before, in its scaling functions
		budget  = 1.0      // the squared error that may still be accepted, in units of target²
	)
	for level := d.coarse; len(active) > 0; level++ {
		if stopped = d.checkDepth(active, level); stopped != nil {
			break
		}
		d.checkCellCount(active, level)
		positions := mapped(active, sh.positionsOver)
		before := d.synthesised(c, nil)
		c = mapped(positions, func(s span) run {
			r, _, _ := sh.project(compressOp, f, level, s)
			return r
		})
		changes = append(changes, mapped(c, func(r run) run {
			change := run{r.span, slices.Clone(r.values)}
			for _, old := range before.within(r.span) {
				addScaled(change.part(old.span).values, -1, old.values)
			}
			return change
		}))
		squares := mapped(active, func(cells span) run { return squaredErrors(f, sh.leaf(c, level, cells).poly(), level, cells, target) })
		var remaining []span
		remaining, budget = accept(squares, budget)
		active = sh.nextActive(remaining, squares)
	}
	if len(changes) == 0 {
		return d, stopped
	}
	d.details = make([]sequence, len(changes)-1)
	c = changes[len(d.details)]
	for j := len(d.details) - 1; j >= 0; j-- {
		d.details[j] = d.family.dual.high.analyse(c)
		c = sum(append(d.family.dual.low.analyse(c), changes[j]...), sh.size())
	}
	d.scaling = c
	return d, stopped
}

// nextActive splits the remaining cells. It adds a margin, within the cells that were active, because a feature
// that only a finer level resolves also changes the projection on the cells around it.
func (sh *shape) nextActive(remaining []span, before sequence) []span {
	next := mapped(remaining, func(s span) span {
		return sh.cellsUnder(sh.widened(sh.positionsOver(s.doubled()))).intersect(before[before.find(s.from)].doubled())
	})
	// Spans that are this far apart share no position.
	return union(next, sh.support.len()+8)
}

// checkDepth returns an error if float64 cannot hold the active cells.
func (d Decomposition) checkDepth(active []span, level int) error {
	for _, s := range active {
		if level > maxLevel || max(-s.from, s.to)<<d.shape.finer > maxIndex {
			return fault.New(compressOp, fault.NoConvergence, "near x = %.6g the tolerance needs cells too narrow for float64",
				math.Ldexp(float64(s.from), -level))
		}
	}
	return nil
}

func (d Decomposition) checkCellCount(active []span, level int) {
	cells := 0
	for _, s := range active {
		cells += s.len()
	}
	if most := max(maxActiveCells>>d.shape.finer, 16*d.original.Len()*(d.original.Degree()+1)); cells > most {
		panic(fault.New(compressOp, fault.NoConvergence,
			"the tolerance needs more than %d terms at level %d; raise it, or take a family of higher order", most, level))
	}
}

// squaredErrors returns ∫ ((f − g)/unit)² over each of g's cells of a level.
func squaredErrors(f, g ppoly.Poly, level int, cells span, unit float64) run {
	difference := f.Restrict(g.Bounds()).Sub(g)
	width, breaks := difference.Degree()+1, difference.Breaks()
	rows := make([]float64, difference.Len()*width)
	difference.LegendreInto(rows, 0)
	squares := newRun(cells, 1)
	for i := range difference.Len() {
		cell := int(math.Floor(math.Ldexp(breaks[i]/2+breaks[i+1]/2, level))) - cells.from
		scale, total := math.Sqrt(breaks[i+1]-breaks[i]), 0.0
		for k, v := range rows[i*width:][:width] {
			v = v * scale / unit
			total += v * v * legendre.Squares[k]
		}
		squares.values[min(max(cell, 0), cells.len()-1)] += total
	}
	return squares
}

// accept takes the cells of least error, up to a fraction of the budget, and returns the others. The rest of the budget is
// for finer levels, unless it covers every cell.
func accept(squares []run, budget float64) (remaining []span, left float64) {
	const share = 1.0 / 8
	var all []float64
	total := 0.0
	for _, r := range squares {
		all = append(all, r.values...)
		for _, v := range r.values {
			total += v
		}
	}
	if total <= budget {
		return nil, budget - total
	}
	slices.Sort(all)
	spent, n := 0.0, 0
	for ; spent+all[n] <= share*budget; n++ {
		spent += all[n]
	}
	for _, r := range squares {
		for i, v := range r.values {
			switch last := len(remaining) - 1; {
			case v < all[n]:
				budget -= v
			case last >= 0 && remaining[last].to == r.from+i:
				remaining[last].to++
			default:
				remaining = append(remaining, span{r.from + i, r.from + i + 1})
			}
		}
	}
	return remaining, budget
}

// thinned drops the terms of least norm. The basis need not be orthogonal, so it bisects on their number and measures
// each candidate.
func (d Decomposition) thinned(tolerance float64) Decomposition {
	norm := func(t Term) float64 {
		if t.Scaling {
			return math.Abs(t.Coefficient) * d.shape.norms[0][t.Index]
		}
		return math.Abs(t.Coefficient) * d.shape.norms[1][t.Index]
	}
	var norms []float64
	for t := range d.Terms() {
		norms = append(norms, norm(t))
	}
	slices.Sort(norms)
	best, tooFew, enough := d, 0, len(norms)
	for enough-tooFew > 1+enough/256 {
		n := (tooFew + enough) / 2
		least := norms[len(norms)-n]
		if candidate := best.Keep(func(t Term) bool { return norm(t) >= least }); candidate.Residual() <= tolerance {
			best, enough = candidate, n
		} else {
			tooFew = n
		}
	}
	for n := len(best.details); n > 0 && len(best.details[n-1]) == 0; n-- {
		best.details = best.details[:n-1]
	}
	return best
}
