package galerkin

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func (b *Basis) on(job device.Job) engine.Pack {
	return engine.Pack{Cells: job.Use(b.cells), Starts: job.Use(b.starts), Hi: b.pack.Hi}
}

// Batch returns the sparse matrix with φ_j(xs[i]) in row i and column j. The points need not be sorted, and a NaN gives
// a row of NaN. At a jump a function takes its limit from the right, except at the right end of the basis, so that the
// matrix times w is the values of Combine(w).
func (b *Basis) Batch(xs []float64) *Matrix {
	const op = "Basis.Batch"
	order := sortedBy(len(xs), func(i int) float64 { return xs[i] })
	nans := sort.Search(len(xs), func(k int) bool { return !math.IsNaN(xs[order[k]]) })
	ranges, entries := make([][2]int, b.Len()), nans*b.Len()
	for j := range ranges {
		lo, hi := b.support(j)
		ranges[j][0] = sort.Search(len(xs), func(k int) bool { return xs[order[k]] >= lo })
		ranges[j][1] = sort.Search(len(xs), func(k int) bool { return xs[order[k]] > hi })
		entries += max(ranges[j][1]-ranges[j][0], 0)
	}
	fault.Check(op, limit.Values(entries, 5))
	m := newPattern(len(xs), b.Len(), func(add func(i, j int)) {
		for j, r := range ranges {
			for _, points := range [][]int{order[:nans], order[r[0]:r[1]]} {
				for _, i := range points {
					add(i, j)
				}
			}
		}
	})
	if entries == 0 {
		return m
	}
	which := make([]float64, entries)
	for i, x := range xs {
		for e := m.starts[i]; e < m.starts[i+1]; e++ {
			m.values[e], which[e] = x, float64(m.columns[e])
		}
	}
	job := device.StartForHost(op, 3*entries)
	dst := job.Alloc(entries, 1)
	job.Check(job.Engine().EvaluatePack(dst, job.Load(m.values), job.Load(which), b.on(job)))
	m.values = job.Keep(dst).Host(op)
	return m.withoutZeros()
}

// BatchArray is like [Basis.Batch] for points that stay on the device, as the values do. The matrix is dense.
func (b *Basis) BatchArray(xs gpu.Array) gpu.Matrix {
	var values gpu.Array
	if xs.Len() > 0 && b.Len() > 0 {
		points := device.Held(&xs)
		job := device.StartBeside("Basis.BatchArray", points)
		dst := job.Alloc(xs.Len(), b.Len())
		job.Check(job.Engine().EvaluatePack(dst, job.Use(points), engine.Rows{}, b.on(job)))
		dst.Len, dst.Width = dst.Len*dst.Width, 1
		device.Hold(&values, job.Keep(dst))
	}
	return values.Reshape(xs.Len(), b.Len())
}

// Dot returns the inner products ∫ φ_j(x)·f(x) dx, exactly, whatever the mesh of f.
func (b *Basis) Dot(f ppoly.Poly) []float64 {
	const op = "Basis.Dot"
	if f.Len() == 0 || b.Len() == 0 {
		return make([]float64, b.Len())
	}
	parts := core.Func(f)
	job := device.StartForHost(op, b.Len(), parts.Data())
	dst := job.Alloc(b.Len(), 1)
	job.Check(job.Engine().DotPack(dst, b.on(job), job.Use(parts.Data()), *parts.Mesh()))
	dots := job.Keep(dst).Host(op)
	checkOverflow(op, "an inner product", dots)
	return dots
}

// Combine returns Σ weights[j]·φ_j, on a mesh that holds every function.
// It panics unless there is one finite weight for each.
func (b *Basis) Combine(weights []float64) ppoly.Poly {
	const op = "Basis.Combine"
	if len(weights) != b.Len() {
		panic(fault.New(op, fault.Invalid, "%d weights for %d functions", len(weights), b.Len()))
	}
	if j := finite.FirstNot(weights); j >= 0 {
		panic(fault.New(op, fault.Invalid, "weight %d is %v", j, weights[j]))
	}
	if b.Len() == 0 {
		return ppoly.Poly{}
	}
	starts, entries := b.cover(op)
	job := device.Start(op, float64(entries.Size())*float64(b.Degree()+1))
	dst := job.Alloc(b.mesh.N, b.Degree()+1)
	cover := engine.Cover{Starts: job.Use(starts), Entries: job.Use(entries)}
	job.Check(job.Engine().CombinePack(dst, b.mesh, b.on(job), job.Load(weights), cover))
	largest := slices.MaxFunc(weights, func(v, w float64) int { return cmp.Compare(math.Abs(v), math.Abs(w)) })
	bound := math.Abs(largest) * b.gain * float64(2*b.Degree()+1)
	return ppoly.Poly(core.FromData(op, b.mesh, job.Keep(dst), b.Degree()+1, bound).WithContinuity(b.continuity()))
}

// continuity returns what is known of that of the basis's combinations.
func (b *Basis) continuity() int {
	if b.splines.Knots == nil {
		return 0
	}
	return b.splines.Continuity()
}

// cover returns an engine.Cover's arrays, which list the packed cells that overlap each cell of the mesh.
// It builds them on first use, and then also sets b.gain.
func (b *Basis) cover(op string) (starts, entries *device.Data) {
	b.covering.Lock()
	defer b.covering.Unlock()
	if b.coverStarts != nil {
		return b.coverStarts, b.coverEntries
	}
	// The mesh may have merged breakpoints that differ by rounding, so a cell belongs where its middle lies.
	m := &b.mesh
	firstFrom := func(x float64) int {
		i := m.Find(x)
		if mesh.Middle(m.Break(i), m.Break(i+1)) < x {
			i++
		}
		return i
	}
	edges, total := make([][2]int32, b.pack.Cells.Len), 0
	for j := range b.Len() {
		from, to := b.pack.Span(j)
		lo, _ := b.support(j)
		first := firstFrom(lo)
		for cell := from; cell < to; cell++ {
			_, hi, row := b.pack.Cell(cell)
			end := first + 1
			if first >= m.N || m.Break(end) != hi {
				end = firstFrom(hi)
			}
			edges[cell], total, first = [2]int32{int32(first), int32(end)}, total+end-first, end
			for _, c := range row {
				b.gain += math.Abs(c)
			}
		}
	}
	fault.Check(op, limit.Values(total, 1))
	next := make([]float64, m.N+2) // next[i+1] is the write position of cell i, and ends as the start of cell i+1
	for _, e := range edges {
		for i := e[0]; i < e[1]; i++ {
			next[i+2]++
		}
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	pairs := make([]float64, max(total, 1))
	indices := engine.Indices(pairs)
	for j := range b.Len() {
		for cell, to := b.pack.Span(j); cell < to; cell++ {
			for i := edges[cell][0]; i < edges[cell][1]; i++ {
				at := 2 * int(next[i+1])
				indices[at], indices[at+1] = int32(j), int32(cell)
				next[i+1]++
			}
		}
	}
	b.coverStarts, b.coverEntries = device.FromHost(next[:m.N+1], 1), device.FromHost(pairs, 1)
	return b.coverStarts, b.coverEntries
}

// sortedBy returns 0 … n−1 in the order of a key, with NaN first.
func sortedBy(n int, key func(int) float64) []int {
	order, keys := make([]int, n), make([]float64, n)
	for i := range order {
		order[i], keys[i] = i, key(i)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(keys[i], keys[j]), i-j) })
	return order
}
