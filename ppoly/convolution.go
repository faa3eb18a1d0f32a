package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/analysis/pairwise"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// directCells is the length of the shorter operand up to which the direct sum is used. It costs at most a few times
// the FFT there, and keeps small values accurate.
const directCells = 128

// Convolution returns (f∗q)(x) = ∫ f(s)·q(x − s) ds, exactly, of degree deg f + deg q + 1.
//
// Even meshes whose widths have a common divisor are refined to it. If both then have more than 128 cells, an FFT does
// the sum: its rounding error is relative to the largest value, so tails far below that need
// [Poly.ConvolutionDirect]. On other meshes every sum of two breakpoints is a breakpoint of the result, so its cells
// can number as many as the product of the operands'.
func (f Poly) Convolution(q Poly) Poly { return f.convolve("Convolution", q, true) }

// ConvolutionDirect is [Poly.Convolution] with no FFT. For functions of one sign, each cell of the result is accurate
// relative to its own size. The time grows as the product of the numbers of cells.
func (f Poly) ConvolutionDirect(q Poly) Poly { return f.convolve("ConvolutionDirect", q, false) }

func (f Poly) convolve(op string, q Poly, allowFFT bool) Poly {
	width := f.width() + q.width()
	fault.Check(op, checkDegree(width-1))
	if f.mesh.N == 0 || q.mesh.N == 0 {
		return Poly{degree: width - 1}
	}
	if !f.mesh.EvenInside() && q.mesh.EvenInside() {
		f, q = q, f
	}
	if n := f.mesh.N; f.mesh.EvenInside() && (q.mesh.Kind != mesh.UnevenList || q.mesh.EvenInside()) {
		// Only the two cut cells need to go pair by pair.
		var parts []Poly
		for _, cells := range [][2]int{{0, 1}, {1, n - 1}, {n - 1, n}} {
			parts = append(parts, f.remeshed(op, f.mesh.Slice(cells[0], cells[1])).convolve(op, q, allowFFT))
		}
		return combine(op, []float64{1, 1, 1}, parts)
	}
	a, b, target, even, err := mesh.EqualSteps(&f.mesh, &q.mesh)
	fault.Check(op, err)
	if !even {
		return f.convolvePairwise(op, &q)
	}
	shorter, pairs := min(a.N, b.N), f.width()*q.width()
	fft := allowFFT && shorter > directCells
	if fft {
		shorter = directCells
	}
	job := device.Start(op, work(target.N, pairs)*float64(shorter), f.data, q.data)
	dst := job.Alloc(target.N, width)
	// The operands' lengths give the step more precisely than the result's ends, which may be far from the origin.
	step := (a.Hi - a.Lo + (b.Hi - b.Lo)) / float64(target.N)
	job.Check(job.Engine().Convolve(dst, f.whole(job, &a), q.whole(job, &b), step, fft))
	cells := 4 * float64(target.N)
	return result(job, target, dst, f.refinedBound()*q.refinedBound()*float64(pairs)*cells*cells*cells*max(1, step))
}

// whole returns f's rows on a refinement of its whole mesh.
func (f *Poly) whole(job device.Job, fine *mesh.Mesh) engine.Rows {
	if fine.N == f.mesh.N {
		return job.Use(f.data)
	}
	return f.refined(job, fine)
}

func (f *Poly) convolvePairwise(op string, q *Poly) Poly {
	target, values, err := pairwise.Convolve(
		pairwise.Function{Mesh: f.mesh, Rows: f.data.Host(op), Width: f.width()},
		pairwise.Function{Mesh: q.mesh, Rows: q.data.Host(op), Width: q.width()})
	fault.Check(op, err)
	return computed(op, target, values, f.width()+q.width())
}
