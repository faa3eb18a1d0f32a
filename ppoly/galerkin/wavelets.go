package galerkin

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	maxWaveletDegree = 7 // beyond it a wavelet's outer coefficients sink below rounding
	maxWaveletLevels = 26
)

// Wavelets returns a multilevel basis of the splines on 2^levels equal cells of [lo, hi], for a degree up to 7.
//
// First come the B-splines of a single cell. Then level l = 0, 1, … adds 2^l wavelets, from left to right, which are
// splines on 2^(l+1) cells and orthogonal to all that came before that level. Away from the ends they are Chui and
// Wang's. Every function has L2 norm 1. The condition numbers of the mass matrix and of the [Matrix.Scaled] stiffness
// matrix stay bounded as levels are added.
func Wavelets(lo, hi float64, degree, levels int, ends Ends) (*Basis, error) {
	const op = "galerkin.Wavelets"
	return fault.Try(op, func() *Basis {
		if degree < 0 || levels < 0 {
			panic(fault.New(op, fault.Invalid, "degree %d and %d levels; neither may be negative", degree, levels))
		}
		if degree > maxWaveletDegree || levels > maxWaveletLevels {
			panic(fault.New(op, fault.TooLarge, "degree %d and %d levels; the limits are %d and %d", degree, levels, maxWaveletDegree, maxWaveletLevels))
		}
		left, right := ends.dropped(op, degree)
		cells := 1 << levels
		if cells+degree == left+right {
			panic(fault.New(op, fault.Invalid, "no spline of degree %d on one cell vanishes at both ends", degree))
		}
		p := newPacker(op, cells+degree, cells*(4*degree+2), degree)
		breaks := grid(op, lo, hi, cells)
		// place adds a shape that is given on unit cells. It stretches each to stride cells of the finest level,
		// shifts by origin stretched cells, and keeps the norm at 1.
		place := func(shape *core.Func, origin, stride int) {
			scale := 1 / math.Sqrt((hi-lo)/float64(cells/stride))
			first := int(shape.Mesh().Lo)
			for i := range shape.Len() {
				at := (origin + first + i) * stride
				floats.ScaleTo(p.addCell(breaks[at], breaks[at+stride]), scale, shape.Row(i))
			}
			p.endFunction()
		}
		coarsest := unitSplines(op, 1, 1, degree)
		for j := left; j < coarsest.Len()-right; j++ {
			place(normalised(op, coarsest.Func(j)), 0, cells)
		}
		// A wavelet's shape depends only on how near the ends are.
		shapes := map[[2]int]*core.Func{}
		for n := 1; n < cells; n *= 2 {
			for k := range n {
				toEnds := [2]int{min(k, degree+1), min(n-1-k, degree+1)}
				if _, known := shapes[toEnds]; !known {
					shapes[toEnds] = normalised(op, wavelet(op, degree, toEnds[0], toEnds[0]+1+toEnds[1], ends))
				}
				place(shapes[toEnds], 2*(k-toEnds[0]), cells/(2*n))
			}
		}
		m, err := mesh.FromBreaks(breaks)
		fault.Check(op, err)
		b := p.basis("spline wavelet", m)
		b.splines, b.ends = bspline.Clamped(breaks, degree), ends
		return b
	})
}

// normalised returns f without its zero end cells and scaled to unit L2 norm, in host memory.
func normalised(op string, f ppoly.Poly) *core.Func {
	f, _ = f.Trim(0)
	unit := core.Func(f.MulScalar(1 / f.Norm()))
	return unit.OnHost(op)
}

func unitSplines(op string, length, cells, degree int) *Basis {
	return packSplines(op, bspline.Clamped(grid(op, 0, float64(length), cells), degree), Free)
}

// wavelet returns the spline on 2n unit cells that belongs to cell k of n coarse ones. It is orthogonal to the coarse
// B-splines. It combines the fewest consecutive fine B-splines that outnumber the coarse ones which they overlap.
func wavelet(op string, degree, k, n int, ends Ends) ppoly.Poly {
	coarse, fine := unitSplines(op, 2*n, n, degree), unitSplines(op, 2*n, 2*n, degree)
	left, right := ends.dropped(op, degree)
	first, last := max(k-degree, left), min(k+2*degree, coarse.Len()-1-right)
	weights := make([]float64, fine.Len())
	run := weights[first+k : last+k+2]
	if len(run) == 1 {
		run[0] = 1
		return fine.Combine(weights)
	}
	products := mat.NewDense(len(run), len(run)-1, nil)
	for j := first; j <= last; j++ {
		dots := fine.Dot(coarse.Func(j))[first+k:][:len(run)]
		floats.Scale(1/floats.Max(dots), dots)
		products.SetCol(j-first, dots)
	}
	var (
		qr mat.QR
		q  mat.Dense
	)
	qr.Factorize(products)
	qr.QTo(&q)
	mat.Col(run, len(run)-1, &q)
	floats.Scale(math.Copysign(1, run[len(run)/2]), run)
	return fine.Combine(weights)
}
