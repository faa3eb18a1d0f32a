package quad

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// A powerLaw is t^power·exp(P(t)), for t from 0 to 1 and a polynomial P.
//
// A formula such as 1 − x² cancels near its singularity, and has lost half its digits where the last steps of an
// approach lie. Many samples further out determine such a law better than extrapolation can from a few steps.
type powerLaw struct {
	power float64
	row   []float64
}

func (l powerLaw) logAt(t float64) float64 { return l.power*math.Log(t) + legendre.Eval(l.row, t) }

// improved returns the integral along a path to a finite end by a power law, if f follows one and that is more
// accurate than what the approach found.
func (q *integrator) improved(p path, found estimate) estimate {
	if p.end == 0 || found.err <= finest*found.size {
		return found
	}
	length := p.at(1) - p.end
	unit := q.f(p.at(1))
	logarithm := func(t float64) (rounded, y float64) {
		x := p.end + t*length
		return (x - p.end) / length, math.Log(q.f(x) / unit)
	}
	grain := eps * math.Abs(p.end/length)
	// Fits of several degrees, each to samples of its own, show the error.
	var parts []float64
	for _, width := range []int{13, 14, 15} {
		law := fitPowerLaw(logarithm, grain, width)
		if !(law.power > -1) || !law.holds(logarithm, grain) {
			return found
		}
		parts = append(parts, law.integral()*unit*math.Abs(length))
	}
	mean := floats.Sum(parts) / float64(len(parts))
	total := estimate{mean, 4*(floats.Max(parts)-floats.Min(parts)) + 16*eps*math.Abs(mean), math.Abs(mean)}
	if fault.Catch(func() { total = total.plus(q.mustFit(p.at(0), p.at(1)).estimate) }) != nil ||
		!(total.err < found.err && math.Abs(total.value-found.value) < 4*found.err) {
		return found
	}
	return total
}

// fitPowerLaw fits the logarithm of a function by least squares. Its t is known to the grain, which weighs each sample.
func fitPowerLaw(logarithm func(t float64) (rounded, y float64), grain float64, width int) powerLaw {
	samples := 2048 * width
	// After the polynomial come the power, a term for a singularity that lies a rounding away from the end, and the data.
	columns, basis := make([][]float64, width+3), make([]float64, width)
	for i := range samples {
		t, y := logarithm(max(math.Pow((float64(i)+0.5)/float64(samples), 3), 1024*grain))
		weight := t / (grain/eps + 8*t)
		legendre.BasisAt(basis, t)
		for k, value := range append(basis, math.Log(t), 1/t, y) {
			columns[k] = append(columns[k], weight*value)
		}
	}
	c := leastSquares(columns[:width+2], columns[width+2])
	return powerLaw{c[width], c[:width]}
}

// leastSquares returns the combination of the columns that is nearest the data, by the method of Gram and Schmidt. It
// spoils both.
func leastSquares(columns [][]float64, data []float64) []float64 {
	n := len(columns)
	shares := make([][]float64, n) // of each orthogonal column, in each later one
	remove := func(k int, from []float64) float64 {
		share := floats.Dot(columns[k], from) / floats.Dot(columns[k], columns[k])
		floats.AddScaled(from, -share, columns[k])
		return share
	}
	for k := range columns {
		shares[k] = make([]float64, n)
		for j := k + 1; j < n; j++ {
			shares[k][j] = remove(k, columns[j])
		}
	}
	c := make([]float64, n)
	for range 2 { // the second pass removes the rounding of the first
		for k := range columns {
			c[k] += remove(k, data)
		}
	}
	for k := n - 1; k >= 0; k-- {
		c[k] -= floats.Dot(shares[k][k+1:], c[k+1:])
	}
	return c
}

// holds reports whether the function follows the law to within what rounding explains, as far as float64 can tell.
func (l powerLaw) holds(logarithm func(t float64) (rounded, y float64), grain float64) bool {
	const roundings = 32
	for t := 1.0; t > 1024*grain; t /= 1.02 {
		t, y := logarithm(t)
		if !finite.Is(y) || !(math.Abs(y-l.logAt(t)) <= roundings*(grain/t+eps*(4+math.Abs(y)))) {
			return false
		}
	}
	return true
}

// integral takes the law's value at 0 out, so that a power near −1 leaves nothing beyond the halvings.
func (l powerLaw) integral() float64 {
	rule, start := legendre.Gauss(24), legendre.Eval(l.row, 0)
	rest := 0.0
	for hi := eps; hi <= 1; hi *= 2 {
		for i, node := range rule.Nodes {
			t := hi * (1 + node) / 2
			rest += rule.Weights[i] * hi / 2 * math.Pow(t, l.power) * math.Expm1(legendre.Eval(l.row, t)-start)
		}
	}
	return math.Exp(start) * (1/(1+l.power) + rest)
}
