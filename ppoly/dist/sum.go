package dist

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/analysis/convolve"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// exactWork is the most cells times squared row length that an exact sum on unrelated meshes may have.
// Uniforms of unrelated widths reach it at about ten, where their sum is smooth enough for a few fitted cells.
const exactWork = 1 << 17

// The exact sum of two histograms may have maxKinks cells. From fewKinks on, it is quicker to sweep over them.
const fewKinks, maxKinks = 1 << 10, 1 << 22

// maxDirectPairs is the number of pairs of cells beyond which package convolve leaves the tails to the FFT.
const maxDirectPairs = 1 << 31

// Add returns the distribution of X + Y, for independent X of d and Y of e.
func (d Dist) Add(e Dist) Dist { return d.add("Dist.Add", e) }

// Sub returns the distribution of X − Y, for independent X of d and Y of e.
func (d Dist) Sub(e Dist) Dist {
	const op = "Dist.Sub"
	return d.add(op, e.scale(op, -1))
}

// Sum returns the distribution of the sum of independent variables. It panics if there are none.
func Sum(terms ...Dist) Dist {
	const op = "dist.Sum"
	if len(terms) == 0 {
		panic(fault.New(op, fault.Invalid, "there are no terms"))
	}
	sum := terms[0]
	sum.check(op)
	for _, term := range terms[1:] {
		sum = sum.add(op, term)
	}
	return sum
}

// SumOf returns the distribution of the sum of n independent draws, in about log n steps. It panics if n is negative.
func (d Dist) SumOf(n int) Dist { return d.sumOf("Dist.SumOf", n) }

func (d Dist) sumOf(op string, n int) Dist {
	if d.check(op); n == 0 {
		return Point(0)
	}
	return d.repeat(op, n, Dist.add)
}

// repeat combines n copies of d by doubling.
func (d Dist) repeat(op string, n int, combine func(Dist, string, Dist) Dist) Dist {
	d.check(op)
	if n < 1 {
		panic(fault.New(op, fault.Invalid, "the number of draws is %d, which is too few", n))
	}
	result := d
	for bit := bits.Len(uint(n)) - 2; bit >= 0; bit-- {
		result = combine(result, op, result)
		if n>>bit&1 == 1 {
			result = combine(result, op, d)
		}
	}
	return result
}

func (d Dist) add(op string, e Dist) Dist {
	d.check(op)
	e.check(op)
	lo, hi := d.lo+e.lo, d.hi+e.hi
	Dist{origin: d.origin + e.origin, lo: lo, hi: hi}.finished(op)
	return byParts(op, d, e, adding, func(a, b Dist) Dist {
		switch {
		case a.f != nil && b.f != nil:
			return a.addDensities(op, b)
		case a.f != nil:
			return overPoints(op, b, a, Dist.shift)
		case b.f != nil:
			return overPoints(op, a, b, Dist.shift)
		}
		return pairPoints(op, a, b, point.plus)
	}).bounded(op, lo, hi)
}

func (d Dist) addDensities(op string, e Dist) Dist {
	sum := Dist{origin: d.origin + e.origin, lo: d.lo + e.lo, hi: d.hi + e.hi}
	if sum.f, sum.loss = convolveExactly(op, d, e); sum.f == nil {
		d, e = d.condensed(op, forSum), e.condensed(op, forSum)
		sum.f, sum.loss = fit(op, newConvolution(d.f, e.f), d.f.first()+e.f.first(), d.f.last()+e.f.last())
		sum.loss = sum.plus(d.loss).plus(e.loss)
	}
	return sum
}

// convolveExactly returns the density of the sum about the sum of the origins, or nil if that would have too many
// cells, too high a degree or too extreme a scale.
func convolveExactly(op string, d, e Dist) (*density, loss) {
	f, g := d.f, e.f
	width := f.Degree() + g.Degree() + 2
	// The exact sum multiplies the two heights first, and at extreme scales that overflows. The fit does not.
	if area := (f.last() - f.first()) * (g.last() - g.first()); width > fitWidth || area < 1e-250 || area > 1e250 {
		return nil, loss{}
	}
	sums, operands := float64(f.Len()+1)*float64(g.Len()+1), float64(f.Len()+g.Len())
	// At a low degree, which a long chain of sums cannot have, the result may always be a few times its operands' size.
	room, evenRoom := float64(exactWork/(width*width)), operands
	if width <= 4 {
		room, evenRoom = max(room, 4*operands), 64*operands
	}
	evenRoom = min(sums, max(room, evenRoom))

	var sum core.Func
	var lost loss
	if _, _, common, even, err := mesh.EqualSteps(f.Mesh(), g.Mesh()); even && err == nil && float64(common.N) <= evenRoom {
		sum = convolve.Of(op, &f.Func, &g.Func, true)
	} else if standIns, ok := standInsFor(d, e); ok && float64(standIns.Sum.N) <= evenRoom {
		a, movedA := f.evened(op, standIns.A)
		b, movedB := g.evened(op, standIns.B)
		sum, lost = convolve.Of(op, &a.Func, &b.Func, true), movedA.plus(movedB)
		cells, err := mesh.Even(f.first()+g.first(), f.last()+g.last(), sum.Len())
		fault.Check(op, err)
		sum = sum.Relabelled(cells)
	} else if sums <= room || width == 2 && sums <= maxKinks {
		swept := false
		if width == 2 && sums > fewKinks {
			sum, swept = sumOfHistograms(op, f, g)
		}
		if !swept {
			sum = convolve.ByPairs(op, &f.Func, &g.Func)
		}
	} else {
		return nil, loss{}
	}
	if sums > maxDirectPairs {
		lost.missing += epsilon
	}
	h, _ := newDensity(op, sum, 0)
	return h, lost
}

// standInsFor returns even meshes for two densities whose cells have a common width, to rounding. Edges were rounded
// where the user gave them, so that is where they are judged.
func standInsFor(d, e Dist) (mesh.StandIns, bool) {
	var spacings [2]mesh.Spacing
	for i, operand := range [2]Dist{d, e} {
		breaks := operand.f.Mesh().Breaks()
		floats.AddConst(operand.origin, breaks)
		m, err := mesh.FromBreaks(breaks)
		if err != nil {
			return mesh.StandIns{}, false
		}
		var ok bool
		if spacings[i], ok = m.Spacing(); !ok {
			return mesh.StandIns{}, false
		}
	}
	return mesh.StandInsFor(spacings[0], spacings[1])
}

// evened returns f with its cells made those of an even mesh from 0.
func (f *density) evened(op string, even mesh.Mesh) (*density, loss) {
	rows, moved := make([]float64, 0, f.Len()*f.Width()), 0.0
	for i := range f.Len() {
		moved = max(moved, f.movedBy(i, f.start(i+1)-f.first()-even.Break(i+1)))
		for _, c := range f.Row(i) {
			rows = append(rows, c*f.length(i)/(even.Hi/float64(even.N)))
		}
	}
	return densityOf(core.Computed(op, even, rows, f.Width())), displacing(moved)
}
