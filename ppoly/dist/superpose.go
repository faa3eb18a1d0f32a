package dist

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// refitCells is the size from which a sum of smooth densities is fitted anew. The sum has all its terms' breakpoints,
// and seldom needs them.
const refitCells = 128

// term is a distribution with a weight.
type term struct {
	weight float64
	Dist
}

// superpose returns the mixture of the terms' densities about an origin, their total weight, and what mixing them lost.
// It adds by halves, so that a cell is cut once for each halving rather than once for each term.
func superpose(op string, terms []term, origin float64) (*density, float64, loss) {
	if len(terms) == 1 {
		f, moved := terms[0].about(op, origin)
		return f, terms[0].weight, moved
	}
	f, weightF, lostF := superpose(op, terms[:len(terms)/2], origin)
	g, weightG, lostG := superpose(op, terms[len(terms)/2:], origin)
	weight := weightF + weightG
	sum := weightedSum(op, [2]*density{f, g}, [2]float64{weightF / weight, weightG / weight})
	lost := lostF.times(weightF / weight).plus(lostG.times(weightG / weight))
	if sum.Len() >= refitCells && sum.Width() > fitWidth/2 && g.first() < f.last() {
		fitter := newFitter(smoothed{sum, sum.Len() * 3 / 4}, 1, negligible)
		fitter.CostlySamples = true
		if pieces := fitter.Refine(sum.first(), sum.last()); !fitter.outOfBudget {
			refit, misfit, _ := fitter.assemble(op, pieces)
			return refit, weight, lost.plus(misfit)
		}
	}
	return sum, weight, lost
}

// weightedSum adds two densities. Unlike core.Combine it keeps cells that are only a rounding wide, which at a pole hold mass.
func weightedSum(op string, fs [2]*density, weights [2]float64) *density {
	width, cells := max(fs[0].Width(), fs[1].Width()), fs[0].Len()+fs[1].Len()+1
	at := min(fs[0].first(), fs[1].first())
	breaks, rows := append(make([]float64, 0, cells+1), at), make([]float64, 0, cells*width)
	var window legendre.Window
	var next [2]int // each one's first breakpoint that has not been passed
	for {
		ends := [2]float64{math.Inf(1), math.Inf(1)}
		for n, f := range fs {
			if next[n] <= f.Len() && (f.start(next[n]) == at || f.isRoundingFrom(next[n], at)) {
				next[n]++
			}
			if next[n] <= f.Len() {
				ends[n] = f.start(next[n])
			}
		}
		end := min(ends[0], ends[1])
		if math.IsInf(end, 1) {
			return densityOn(op, breaks, rows)
		}
		rows = append(rows, make([]float64, width)...)
		for n, f := range fs {
			if i := next[n] - 1; i >= 0 && i < f.Len() {
				row := f.Row(i)
				if len(row) > 1 && (at != f.start(i) || end != f.start(i+1)) {
					row = window.Onto(at, end, row, f.start(i), f.start(i+1))
				}
				floats.AddScaled(rows[len(rows)-width:][:len(row)], weights[n], row)
			}
		}
		breaks, at = append(breaks, end), end
	}
}

// isRoundingFrom reports whether breakpoint i is x but for rounding, between cells so wide that it may as well be x.
func (f *density) isRoundingFrom(i int, x float64) bool {
	grain := 4 * epsilon * math.Abs(x)
	return math.Abs(f.start(i)-x) <= grain &&
		min(f.length(max(i-1, 0)), f.length(min(i, f.Len()-1))) > 1e12*grain
}

// smoothed is the target that a density is, when its breakpoints are to be chosen anew.
type smoothed struct {
	f        *density
	maxCells int
}

func (s smoothed) sample(_, _ float64, points []adapt.Point) {
	for n, p := range points {
		x := rounding.ExactSum(p.X, p.DX)
		i := s.f.find(x)
		points[n].Y, points[n].Noise = s.f.value(i, x), 4*s.f.noise[i]
	}
}

func (s smoothed) mass(a, b float64) (mass, uncertainty float64) {
	mass = s.f.massBetween(rounding.Pair{Hi: a}, rounding.Pair{Hi: b})
	return mass, peakTolerance * mass
}

func (s smoothed) cut(a, b float64) float64 {
	cut := newNearestCut(a, b)
	cut.offer(s.f, 0)
	return cut.best
}

func (s smoothed) hasBudget(cells int, _ float64) bool { return cells < s.maxCells }
