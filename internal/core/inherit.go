package core

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Inherited returns the error that f has inherited, or nil if it is exact. It holds for every member, and
// may be far more than a small one has.
func (f *Func) Inherited() *inherited.Error {
	if f.inherited == nil {
		return nil
	}
	return f.inherited.measured()
}

// heritage is an inherited error that may not have been measured yet.
type heritage struct {
	err     *inherited.Error
	pending func() *inherited.Error // or nil; it measures only once
	each    []*inherited.Error      // or nil: each member's own, of which err is the largest. See Memberwise
}

func (h *heritage) measured() *inherited.Error {
	if h.pending != nil {
		return h.pending()
	}
	return h.err
}

// BeforeKeeping measures the error, at the end of a notebook's cell.
func (h *heritage) BeforeKeeping() { h.err, h.pending = h.measured(), nil }

// WithInherited returns f with another inherited error.
func (f Func) WithInherited(e *inherited.Error) Func {
	f.inherit(e)
	return f
}

// inherit is WithInherited in place, for a result that is not yet shared. On ten cells, copies of a Func are felt.
func (f *Func) inherit(e *inherited.Error) {
	f.inherited = nil
	if e := e.Clipped(f.mesh.Lo, f.mesh.Hi); e != nil {
		f.inherited = &heritage{err: e}
	}
}

// Like returns f as a result of algebra on the operand: with its meaning outside, its continuity and its inherited error.
func (f Func) Like(operand *Func) Func {
	f.outside, f.inherited = OutsideOf(operand), operand.inherited
	f.continuity, f.hasCuts = int16(operand.ContinuityOn(&f.mesh)), operand.hasCuts
	if f.inherited != nil && (f.mesh.Lo > operand.mesh.Lo || f.mesh.Hi < operand.mesh.Hi) {
		return f.WithInherited(operand.Inherited())
	}
	return f
}

// inheritedOn returns the error of a function of the given degree that was made from f on new cells, each from the
// part of f that lies in it.
func (f *Func) inheritedOn(m *mesh.Mesh, degree int) *inherited.Error {
	e := f.Inherited()
	if e == nil {
		return nil
	}
	var b inherited.Builder
	for i := range m.N {
		lo, hi := m.Break(i), m.Break(i+1)
		b.Add(lo, hi, inherited.InCell(e.Over(lo, hi)[0], degree, hi-lo))
	}
	return b.Error()
}

// Errors add up by their sizes, as if they never cancelled. In a recurrence they do, just as the values do, and the
// estimate would soon swamp the function. So when a result is only mildly smaller than its terms, its error shrinks with
// it, which keeps the relative error from growing. A stronger cancellation leaves the error as it is.
const mildCancellation = 1.0 / 8

// peak returns the largest absolute coefficient.
func (f *Func) peak(op string) float64 { return f.data.Largest(op) }

// inheritedBySum returns the error of f, which is Σ weights[i]·terms[i].
func (f *Func) inheritedBySum(op string, weights []float64, terms []*Func) *inherited.Error {
	var errors []*inherited.Error
	var inexact []int
	for i, term := range terms {
		if e := term.Inherited().Scaled(weights[i]); e != nil {
			errors, inexact = append(errors, e), append(inexact, i)
		}
	}
	total := inherited.Sum(errors...)
	if len(errors) < 2 {
		return total
	}
	// The terms may lie side by side, and then their errors do not add up. So what is kept is the worst relative error.
	relative := 0.0
	for k, i := range inexact {
		if size := math.Abs(weights[i]) * terms[i].peak(op); size > 0 {
			relative = max(relative, errors[k].Largest()/size)
		}
	}
	if share := relative * f.peak(op) / total.Largest(); share >= mildCancellation && share < 1 {
		return total.Scaled(share)
	}
	return total
}

// inheritedByMul returns the error of f, which is a·b. The product of two magnitudes overstates that of a product.
func (f *Func) inheritedByMul(op string, a, b *Func) *inherited.Error {
	sizeA, sizeB := a.magnitude(op), b.magnitude(op)
	total := inherited.Sum(a.Inherited().Times(sizeB), b.Inherited().Times(sizeA))
	peak, magnitudes := f.peak(op), sizeA.Times(sizeB).Largest()
	a.checkProduct(op, b, peak, magnitudes)
	if share := 2 * peak / magnitudes; share < 1 {
		return total.Scaled(max(share, mildCancellation))
	}
	return total
}

// magnitudeRuns is the most runs of cells whose magnitudes are told apart.
const magnitudeRuns = 4096

// magnitude returns about the largest |f| on each run of cells, for any member, as a factor on errors.
func (f Func) magnitude(op string) *inherited.Error {
	if f.mesh.N == 0 {
		return nil
	}
	run := parallel.Chunks(f.mesh.N, magnitudeRuns)
	var b inherited.Builder
	for i, largest := range f.largestByRun(op, run) {
		b.Add(f.mesh.Lo, f.mesh.Break(min((i+1)*run, f.mesh.N)), inherited.Flat(2*largest))
	}
	return b.Error()
}

// largestByRun returns the largest absolute coefficient in each run of so many cells.
func (f *Func) largestByRun(op string, run int) []float64 {
	n, width := f.mesh.N, f.Width()
	job := device.StartForHost(op, 4*magnitudeRuns, f.data)
	if job.OnGPU() && f.Count() > 1 {
		envelope := Func{mesh: f.mesh, degree: f.degree, data: largestByLine(job, f.data, 0, f.Count(), n*width, true)}
		return envelope.largestByRun(op, run)
	}
	if job.OnGPU() && run > 1 {
		largest := largestByLine(job, f.data, 0, n/run, run*width, false).Host(op)
		if rest := n % run; rest > 0 {
			largest = append(largest, largestByLine(job, f.data, (n-rest)*width, 1, rest*width, false).Host(op)...)
		}
		return largest
	}
	values, largest := f.Host(op), make([]float64, parallel.Chunks(n, run))
	parallel.For(len(largest), parallel.Grain(run*width*f.Count()), func(from, to int) {
		for i := from; i < to; i++ {
			for j := range f.Count() {
				for _, c := range values[(j*n+i*run)*width : (j*n+min((i+1)*run, n))*width] {
					if c = math.Abs(c); c > largest[i] {
						largest[i] = c
					}
				}
			}
		}
	})
	return largest
}

// largestByLine returns the largest absolute value in each row, or in each column, of the matrix that starts at the
// given value of the data.
func largestByLine(job device.Job, data *device.Data, offset, rows, cols int, columns bool) *device.Data {
	plan, _, err := fold.Compile(fold.Reduction[int]{Kind: fold.Max, Of: &fold.Node[int]{Op: fold.Abs, A: &fold.Node[int]{Op: fold.Matrix}}})
	job.Check(err)
	f := engine.Fold{Plan: plan, Inputs: []engine.FoldInput{{Data: job.Use(data), Offset: offset}}, Rows: rows, Cols: cols, Columns: columns}
	lines, _ := f.Lines()
	dst := job.Alloc(lines, 1)
	job.Check(job.Engine().Fold([]engine.Rows{dst}, f))
	return job.Keep(dst)
}
