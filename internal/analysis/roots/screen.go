package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/analysis/difference"
	"github.com/piecewisepoly/piecewise/internal/analysis/noise"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
)

// MaxEach is Max for each member.
func MaxEach(op string, f *core.Func) (xs, ys []float64) { return extremumOfEach(op, f, upward) }

// MinEach is Min for each member.
func MinEach(op string, f *core.Func) (xs, ys []float64) { return extremumOfEach(op, f, downward) }

func extremumOfEach(op string, f *core.Func, direction float64) (xs, ys []float64) {
	xs, ys = make([]float64, f.Count()), make([]float64, f.Count())
	var best []point
	if f.Inherited() == nil { // or else a lower peak may count as equal
		best = screenedExtrema(op, f, direction)
	}
	for j, p := range best {
		xs[j], ys[j] = p.x, p.y
	}
	if best == nil {
		f.Each(op, func(j int, member *core.Func) { xs[j], ys[j] = extremum(op, member, direction) })
	}
	return xs, ys
}

// screening returns the job that screens f's cells, and whether that is on a GPU and worth its launches.
func screening(op string, f *core.Func) (device.Job, bool) {
	const leastCells, largest = 1 << 10, 0x1p900
	if f.Len() == 0 || f.Count() == 1 && f.Len() < leastCells || f.Bound() > largest {
		return device.Job{}, false
	}
	job := device.StartForHost(op, 0, f.Data())
	return job, job.OnGPU()
}

// screenedExtrema returns each member's extremum, or nil if that is the CPU's work. The GPU only picks the cells to look at,
// so the answers have the same bits on both.
func screenedExtrema(op string, f *core.Func, direction float64) []point {
	job, ok := screening(op, f)
	if !ok {
		return nil
	}
	m, width, rows := f.Mesh(), f.Width(), f.Rows(job)
	cells, err := job.GPU().Summits(rows, direction, max(1<<10, min(f.Count()*m.N/8, f.Count()*8+1<<16)))
	if job.Check(err); cells == nil {
		return nil
	}
	pick := func(cells []int) []float64 {
		picked := job.Alloc(len(cells), width)
		job.Check(job.Engine().Pick(picked, rows.Flat(), cells))
		return job.Keep(picked).Host(op)
	}
	values, found := pick(cells), make([]point, len(cells))
	parallel.For(len(cells), parallel.Grain(16*width*width), func(from, to int) {
		w := worker{scratch: make([]float64, width)}
		for k := from; k < to; k++ {
			i, row, best := cells[k]%m.N, values[k*width:][:width], &found[k]
			left, right := legendre.Ends(row)
			*best = point{m.Break(i), left}
			best.improve(direction, point{m.Break(i + 1), right})
			if k >= f.Count() { // the first cells are listed for their ends alone
				w.eachStationaryPoint(m, i, row, func(p point) { best.improve(direction, p) })
			}
		}
	})
	for k := f.Count(); k < len(cells); k++ {
		found[cells[k]/m.N].improve(direction, found[k])
	}
	found = found[:f.Count()]
	f.EachOf(op, settleAll(f, found, pick), func(j int, member *core.Func) { found[j] = searchedExtremum(op, member, direction, withCorners) })
	return found
}

// settleAll is [point.settle] for each member's winner, with rows that pick fetches. It returns the members left open.
func settleAll(f *core.Func, best []point, pick func(cells []int) []float64) (open []int) {
	m, width := f.Mesh(), f.Width()
	if !f.HasCuts() {
		return nil
	}
	pairs := slices.Concat(parallel.Map(parallel.NewBlocks(len(best), parallel.Grain(32)), func(b parallel.Block) (pairs []int) {
		for j := b.From; j < b.To; j++ {
			if i, ok := innerBreak(m, best[j].x); ok {
				pairs = append(pairs, j*m.N+i-1, j*m.N+i)
			}
		}
		return pairs
	})...)
	if len(pairs) == 0 {
		return nil
	}
	rows := pick(pairs)
	return slices.Concat(parallel.Map(parallel.NewBlocks(len(pairs)/2, parallel.Grain(32*width)), func(b parallel.Block) (open []int) {
		for k := b.From; k < b.To; k++ {
			j, i, both := pairs[2*k+1]/m.N, pairs[2*k+1]%m.N, rows[2*k*width:][:2*width]
			if !best[j].settle(f, i, both[:width], both[width:]) {
				open = append(open, j)
			}
		}
		return open
	})...)
}

// crossings returns the roots that a GPU can settle, and reports whether it has looked.
func crossings(op string, f *core.Func, level float64) (device.Job, engine.Crossings, bool) {
	finite.Argument(op, "the value", level)
	job, ok := screening(op, f)
	if !ok || math.Abs(level) > 0x1p900 {
		return job, engine.Crossings{}, false
	}
	found, err := job.GPU().Crossings(f.Rows(job), *f.Mesh(), engine.Clearance{
		Level: level, Peaks: job.Use(f.Peaks(job)), Continuous: f.Continuity() > 0,
		Share: clearShare * float64(f.Width()), Least: clearShare/eps*noise.Underflow + 256*f.Inherited().Largest(),
	})
	job.Check(err)
	return job, found, true
}

// SolveEach is Solve for each member.
func SolveEach(op string, f *core.Func, level float64) [][]float64 {
	each := make([][]float64, f.Count())
	solve := func(j int, member *core.Func) { each[j] = Solve(op, member, level) }
	if f.Count() == 1 {
		solve(0, f)
		return each
	}
	job, found, ok := crossings(op, f, level)
	if !ok {
		f.Each(op, solve)
		return each
	}
	if found.Roots.Len > 0 {
		all := job.Keep(found.Roots).Host(op)
		for j, start := range found.Starts[:len(each)] {
			if end := found.Starts[j+1]; end > start {
				each[j] = all[start:end:end]
			}
		}
	}
	f.EachOf(op, found.Undecided, solve)
	return each
}

// screenedRoots is Solve for a single function, unless that is the CPU's work. It fetches only the surroundings of the
// cells that the GPU leaves undecided.
func screenedRoots(op string, f *core.Func, level float64) (roots []float64, ok bool) {
	job, found, ok := crossings(op, f, level)
	if !ok || found.TooMany || len(found.Undecided) > 0 && f.Inherited() != nil {
		return nil, false
	}
	type insertion struct {
		at    int
		roots []float64
	}
	var insertions []insertion
	total := found.Roots.Len
	for k, cells := 0, found.Undecided; k < len(cells); {
		first := k
		for k++; k < len(cells) && cells[k] == cells[k-1]+1; {
			k++
		}
		local, ok := rootsIn(op, f, level, cells[first], cells[k-1]+1)
		if !ok {
			return nil, false
		}
		insertions, total = append(insertions, insertion{found.Before[first], local}), total+len(local)
	}
	if total == 0 {
		return nil, true
	}
	roots, fetched := cpu.Unzeroed(total)[:0], 0
	for _, next := range append(insertions, insertion{at: found.Roots.Len}) {
		if n := next.at - fetched; n > 0 {
			roots = roots[:len(roots)+n]
			job.Check(job.GPU().Download(roots[len(roots)-n:], found.Roots, fetched))
		}
		roots, fetched = append(roots, next.roots...), next.at
	}
	return roots, true
}

// rootsIn returns the roots in the cells [from, to), whose neighbours are clear of the level at their ends. It reports false
// if distant cells may have a say: through a polynomial that was split, or a gap that may be their rounding.
func rootsIn(op string, f *core.Func, level float64, from, to int) ([]float64, bool) {
	const reach = 16 // of every other rule in package noise
	m, width := f.Mesh(), f.Width()
	first, last := max(from-reach, 0), min(to+reach, m.N)
	rows := make([]float64, (last-first)*width)
	f.Data().Read(op, rows, first*width)
	near := core.Computed(op, m.Slice(first, last), rows, width).WithContinuity(f.Continuity()).WithCuts(f.HasCuts())
	s := newSearch(difference.MinusLevel(op, &near, level))
	estimate := s.estimateNoise()
	for i := 1; i < near.Len(); i++ {
		_, before := legendre.Ends(near.Row(i - 1))
		after, _ := legendre.Ends(near.Row(i))
		gap := math.Abs(after - before)
		mayBeRounding := gap > 2*eps*legendre.SumAbs(near.Row(i)) && gap < 1024*eps*float64(width)*f.Data().Largest(op)
		if estimate.IsSplit(i) || f.Continuity() == 0 && mayBeRounding {
			return nil, false
		}
	}
	roots, _ := s.findZeroSet(keepRoots)
	return slices.DeleteFunc(roots, func(x float64) bool { return x < m.Break(from) || x > m.Break(to) }), true
}
