package core

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

const (
	// directBudget is the most work that the direct sum may take to keep small values, counted in products of four
	// coefficients with four. That is a few seconds of one core.
	directBudget = 1 << 31
	// faintShare marks the cells in which the FFT would leave fewer than 8 digits. Its error is a few ε of the product
	// of the operands' norms, and the terms of such a cell add up to less than this share of that product.
	faintShare = 1e-6
	// maxEndShare is how much of the direct sum's work may go to one end of a result that the FFT made.
	maxEndShare = 1.0 / 16
)

// faintEnds counts the cells at each end of a convolution that are too small for the FFT. Nearly every result has
// some, as it rises from zero, and they depend only on the operands' ends.
type faintEnds struct{ left, right int }

// suitsFFT reports whether the FFT should convolve f and q, refined to the meshes a and b, and which cells must then be
// summed again. It looks only at sizes and coefficients, so every device chooses alike.
func suitsFFT(op string, f, q Func, a, b mesh.Mesh) (ends faintEnds, fft bool) {
	count, pairs := max(f.Count(), q.Count()), float64(a.N)*float64(b.N)
	if float64(count*parallel.Chunks(f.Width(), 4)*parallel.Chunks(q.Width(), 4))*pairs > directBudget {
		return ends, true
	}
	// An end of n cells takes n·min(n, shorter) pairs.
	longestEnd := int(max(math.Sqrt(maxEndShare*pairs), maxEndShare*float64(max(a.N, b.N))))
	for j := range count {
		terms := termSizes{a: f.cellSizes(op, j, &a), b: q.cellSizes(op, j, &b)}
		if terms.a == nil || terms.b == nil {
			continue
		}
		last := a.N + b.N - 2
		left, right := terms.firstFaint(last/2, -1)+1, last+1-terms.firstFaint(last/2, 1)
		if max(left, right) > longestEnd {
			return faintEnds{}, false
		}
		ends = faintEnds{max(ends.left, left), max(ends.right, right)}
	}
	return ends, true
}

// cellSizes returns the largest coefficient of a member in each cell of a refinement, scaled so that their squares add
// up to 1. It returns nil if all are zero.
func (f *Func) cellSizes(op string, j int, fine *mesh.Mesh) []float64 {
	const run = 1 << 10
	member, width := f.Member(op, min(j, f.lastMember)), f.Width()
	if fine.N == f.mesh.N {
		fine = &member.mesh
	}
	view, sizes, largest := member.ViewOn(op, fine, width), make([]float64, fine.N), 0.0
	var room []float64
	for from := 0; from < fine.N; from += run {
		to := min(from+run, fine.N)
		rows := view.Rows(from, to, &room)
		for i := range to - from {
			size := uint64(0) // the bits order as the sizes do, and compare without a branch
			for _, c := range rows[i*width:][:width] {
				size = max(size, math.Float64bits(c)<<1)
			}
			if sizes[from+i] = math.Float64frombits(size >> 1); sizes[from+i] > largest {
				largest = sizes[from+i]
			}
		}
	}
	if largest == 0 {
		return nil
	}
	squares := 0.0
	for i := range sizes {
		sizes[i] /= largest
		squares += float64(sizes[i] * sizes[i])
	}
	scale := 1 / math.Sqrt(squares)
	for i := range sizes {
		sizes[i] *= scale
	}
	return sizes
}

// termSizes holds the sizes of two operands' cells. Sum k of their convolution has the terms a[i]·b[k−i].
type termSizes struct{ a, b []float64 }

// firstFaint returns the first faint sum from k on, in the direction ±1, or the index just outside the sums.
func (t termSizes) firstFaint(k, direction int) int {
	// Neighbouring sums have their large terms in the same place, so starting there mostly settles a sum at once.
	for i := k / 2; k >= 0 && k < len(t.a)+len(t.b)-1; k += direction {
		from, to := max(0, k+1-len(t.b)), min(len(t.a), k+1)
		start, sum := min(max(i, from), to-1), 0.0
		for reach := 0; sum < faintShare; reach++ {
			if start-reach < from && start+reach+1 >= to {
				return k
			}
			if i = start - reach; i >= from {
				sum += float64(t.a[i] * t.b[k-i])
			}
			if next := start + reach + 1; sum < faintShare && next < to {
				i, sum = next, sum+float64(t.a[next]*t.b[k-next])
			}
		}
	}
	return k
}

// sumDirectly replaces the faint ends of dst, the convolution of a and b, with their direct sums.
func (e faintEnds) sumDirectly(job device.Job, dst, a, b engine.Rows, step float64) {
	replace := func(part, a, b engine.Rows, offset int) {
		direct := alloc(job, dst.Members(), a.Len+b.Len, dst.Width)
		job.Check(job.Engine().Convolve(direct, a, b, step, false))
		job.Check(job.Engine().Sum(part, []engine.Operand{{Rows: direct, Offset: offset, Weight: 1}}))
	}
	if n := e.left; n > 0 {
		replace(dst.Slice(0, n), a.Slice(0, min(n, a.Len)), b.Slice(0, min(n, b.Len)), 0)
	}
	if n := e.right; n > 0 {
		a, b = a.Slice(max(0, a.Len-n), a.Len), b.Slice(max(0, b.Len-n), b.Len)
		replace(dst.Slice(dst.Len-n, dst.Len), a, b, a.Len+b.Len-n)
	}
}
