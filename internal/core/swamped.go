package core

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A cell is accurate relative to its largest value. Where another operation magnifies its small values, as e^−x does
// those of x^10 on [0, 200], its rounding can swamp the result.

// MostRounding is the share of a result that such rounding may be estimated at.
const MostRounding = 1e-5

// Swamped returns the error for a result that rounding decides near x, where an operand's cell reaches the given size.
func Swamped(op string, x, size float64) error {
	return fault.New(op, fault.NoConvergence, "near x = %.6g the result depends on values that are lost in the rounding of a cell that reaches %.2g; "+
		"give the whole formula to Approximate, or build it on a shorter interval", x, size)
}

// CheckDot panics if a factor is an approximation, and the product whose integral is given is swamped.
func (f *Func) CheckDot(op string, q *Func, dot float64) {
	length := min(f.mesh.Hi, q.mesh.Hi) - max(f.mesh.Lo, q.mesh.Lo)
	if length > 0 && (f.inherited != nil || q.inherited != nil) {
		f.checkProduct(op, q, math.Abs(dot)/length, f.magnitude(op).Times(q.magnitude(op)).Largest())
	}
}

// checkProduct panics if f·q is swamped. A size that the product reaches and the largest product of the two
// magnitudes settle most cases without a look at the cells.
func (f *Func) checkProduct(op string, q *Func, reached, magnitudes float64) {
	const rounding = 0x1p-52
	if rounding*float64(f.Width()*q.Width())*magnitudes <= MostRounding*reached {
		return
	}
	common := CommonMesh(op, &f.mesh, &q.mesh, mesh.Overlap, mesh.Leeway{Inside: true})
	if common.N == 0 {
		return
	}
	factors, nodes := [2]*Func{f, q}, legendre.Gauss(min(f.Width()+q.Width(), 32)).Nodes
	var whole, cut [2][]float64
	for k, g := range factors {
		whole[k], cut[k] = g.Host(op), new(g.Remeshed(op, common)).Host(op)
	}
	for j := range max(f.Count(), q.Count()) {
		var size, worst, at, culprit float64
		for i := range common.N {
			x := mesh.Middle(common.Break(i), common.Break(i+1))
			var own, width [2]float64
			var parts [2][]float64
			for k, g := range factors {
				member, cell, w := j%g.Count(), g.mesh.Find(x), g.Width()
				own[k] = legendre.SumAbs(whole[k][(member*g.mesh.N+cell)*w:][:w])
				parts[k], width[k] = cut[k][(member*common.N+i)*w:][:w], g.mesh.Width(cell)
			}
			for _, t := range nodes {
				size = max(size, math.Abs(legendre.Eval(parts[0], t)*legendre.Eval(parts[1], t)))
			}
			for k := range factors {
				// On a sliver between two breakpoints that were meant to be one, the product is meant to be zero.
				if e := rounding * own[k] * legendre.SumAbs(parts[1-k]); e > worst && common.Width(i) > width[1-k]/1024 {
					worst, at, culprit = e, x, own[k]
				}
			}
		}
		if worst > MostRounding*size {
			panic(Swamped(op, at, culprit))
		}
	}
}
