package recursion

import (
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// OneSided returns the filter y[j] = w[0]·x[j] − Σ w[k]·y[j−k].
//
// The usual state, the last outputs, is ill conditioned when poles lie close together: advancing it by a block would
// lose most digits. So the state is in a Newton basis on the poles, which for poles near 1 means y and its differences.
func OneSided(w []float64) (*Filter, error) {
	order := len(w) - 1
	if order < 1 {
		return nil, fault.Cause(fault.Invalid, "the weights are %v; a filter needs w0 and at least w1", w)
	}
	if order > engine.MaxOrder {
		return nil, fault.Cause(fault.TooLarge, "%d weights make order %d; the limit is order %d", len(w), order, engine.MaxOrder)
	}
	if k := finite.FirstNot(w); k >= 0 {
		return nil, fault.Cause(fault.Invalid, "weight %d is %v", k, w[k])
	}
	companion := zeros(order, order)
	for k := range order {
		companion.at(order-1, k).Hi = -w[order-k]
		if k > 0 {
			companion.at(k-1, k).Hi = 1
		}
	}
	var poles mat.Eigen
	if !poles.Factorize(mat.NewDense(order, order, companion.rounded()), mat.EigenNone) {
		return nil, fault.Cause(fault.Invalid, "the poles of the weights %v cannot be found", w)
	}
	basis := newtonBasis(poles.Values(nil))
	inverse := unitLowerInverse(basis)
	a := basis.times(companion).times(inverse)
	if !finite.All(a.rounded()...) {
		return nil, fault.Cause(fault.TooLarge, "the weights %v overflow float64 within a few samples", w)
	}
	for i := 2; i < order-1; i++ {
		clear(a.row(i).values[:i-1]) // entries left of the three central diagonals are only rounding error
	}
	in := make([]float64, order)
	in[order-1] = w[0]
	f := newFilter(a, in, inverse.row(order-1).rounded())
	f.basis = basis.rounded()
	return f, nil
}

// newtonBasis returns, as rows of ascending powers, the products of the first 0, 1, 2, … factors q − pole. A conjugate
// pair c ± id gives the real factors q − c and (q − c)² + d².
func newtonBasis(poles []complex128) matrix {
	basis := identity(len(poles))
	for k, pole := range poles[:len(poles)-1] {
		// Any nodes give the same filter. Nodes with few bits keep filters with integer weights exact on integers.
		grid := math.Ldexp(0.25, math.Ilogb(max(math.Abs(cmplx.Abs(pole)-1), 0x1p-20)))
		c, d := math.Round(real(pole)/grid)*grid, math.Round(imag(pole)/grid)*grid
		for j := range k + 1 {
			next := basis.at(k, j).Mul(rounding.Pair{Hi: -c})
			if j > 0 {
				next = next.Add(*basis.at(k, j-1))
			}
			if d < 0 { // the second of a pair
				next = next.Add(basis.at(k-1, j).Mul(rounding.Pair{Hi: d * d}))
			}
			*basis.at(k+1, j) = next
		}
	}
	return basis
}

func unitLowerInverse(m matrix) matrix {
	inverse := identity(m.rows)
	for i := range m.rows {
		for k := range i {
			for j := range k + 1 {
				*inverse.at(i, j) = inverse.at(i, j).Add(m.at(i, k).Mul(*inverse.at(k, j)).Neg())
			}
		}
	}
	return inverse
}

// Symmetric returns OneSided(w) followed by its mirror image, as a sum of two sides that do not depend on each other.
// With h the response of one pass, its response at distance m is Σ h[k]·h[k+m] = (Σ h[k]·Out·A^k)·A^m·In.
func Symmetric(w []float64) (*Filter, error) {
	f, err := OneSided(w)
	if err != nil {
		return nil, err
	}
	s := f.system
	if s.Reach == 0 {
		return nil, fault.Cause(fault.Invalid, "the weights %v have a pole on or outside the unit circle, "+
			"so the pass back from infinity has no finite value; apply Causal and then Anticausal instead", w)
	}
	// h[k] = Inᵀ·(A^k)ᵀ·Outᵀ, so the new Out = Σ h[k]·Out·A^k is Inᵀ times the Gramian Σ (Out·A^k)ᵀ·Out·A^k.
	out := matrixOf(1, s.Out...)
	gramian := out.transposed().times(out)
	for _, power := range f.powers {
		if power.vanished() {
			break
		}
		gramian = gramian.plus(power.transposed().times(gramian).times(power))
	}
	return f.bothWays(matrixOf(1, s.In...).times(gramian)), nil
}
