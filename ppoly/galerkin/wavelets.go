package galerkin

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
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
	return fault.Try("galerkin.Wavelets", func() *Basis {
		if degree < 0 || levels < 0 {
			refuse("degree %d and %d levels; neither may be negative", degree, levels)
		}
		if degree > maxWaveletDegree || levels > maxWaveletLevels {
			check(fault.Cause(fault.TooLarge, "degree %d and %d levels; the limits are %d and %d", degree, levels, maxWaveletDegree, maxWaveletLevels))
		}
		left, right := ends.dropped(degree)
		cells := 1 << levels
		if cells+degree == left+right {
			refuse("no spline of degree %d on one cell vanishes at both ends", degree)
		}
		p := newPacker(cells+degree, cells*(4*degree+2), degree)
		breaks := grid(lo, hi, cells)
		// place adds a shape of unit norm on unit cells, whose cell 0 is the given one of those that are stride wide.
		place := func(s shape, origin, stride int) {
			scale := 1 / math.Sqrt((hi-lo)/float64(cells/stride))
			for i, row := range s.rows {
				at := (origin + s.first + i) * stride
				floats.ScaleTo(p.addCell(breaks[at], breaks[at+stride]), scale, row)
			}
			p.endFunction()
		}
		coarsest := unitSplines(1, 1, degree)
		for j := left; j < coarsest.Len()-right; j++ {
			place(shapeOf(coarsest.Func(j)), 0, cells)
		}
		// A wavelet's shape depends only on how near the ends are.
		shapes := map[[2]int]shape{}
		for n := 1; n < cells; n *= 2 {
			for k := range n {
				room := [2]int{min(k, degree+1), min(n-1-k, degree+1)}
				if _, known := shapes[room]; !known {
					shapes[room] = shapeOf(wavelet(degree, room[0], room[0]+1+room[1], ends))
				}
				place(shapes[room], 2*(k-room[0]), cells/(2*n))
			}
		}
		b := p.basis("spline wavelet", must(mesh.FromBreaks(breaks)))
		b.splines, b.ends = bspline.Clamped(breaks, degree), ends
		return b
	})
}

// shape is a function of unit norm on the unit cells from first on.
type shape struct {
	first int
	rows  [][]float64
}

func shapeOf(f ppoly.Poly) shape {
	f, _ = f.Trim(0)
	return shape{int(f.Break(0)), f.MulScalar(1 / f.Norm()).Legendre()}
}

func unitSplines(length, cells, degree int) *Basis {
	return packSplines(bspline.Clamped(grid(0, float64(length), cells), degree), Free)
}

// wavelet returns the spline on 2n unit cells that belongs to cell k of n coarse ones. It combines the shortest run of
// fine B-splines that outnumbers the coarse ones that it meets, and is orthogonal to those.
func wavelet(degree, k, n int, ends Ends) ppoly.Poly {
	coarse, fine := unitSplines(2*n, n, degree), unitSplines(2*n, 2*n, degree)
	left, right := ends.dropped(degree)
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
