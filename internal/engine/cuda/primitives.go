package cuda

import (
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// strided returns the arguments of a kernel's pointer and the stride that goes with it.
func strided(rows engine.Rows) []any { return []any{rows.Block, rows.Stride} }

// Ramp implements engine.Engine.
func (e *Engine) Ramp(dst engine.Rows, m mesh.Mesh) error {
	return e.do(func(c *call) {
		c.launch(program.Ramp, "ramp", blocksFor(dst.Len, 1), dst.Block, dst.Len, c.breakpoints(&m))
	})
}

// sharedPoints is the number of points that repays each block's copy of the rows.
const sharedPoints = 1 << 22

// guidedCells is the length from which an uneven list's buckets no longer stay in a multiprocessor's cache.
const guidedCells = 1 << 15

// sharedBlocks weighs many blocks, which even out the multiprocessors' unequal shares of the memory's speed, against
// the copy of the rows that each makes.
func (e *Engine) sharedBlocks(points int, src engine.Rows) int {
	waves := points / (2 * src.Len * src.Width * src.Width * e.Processors)
	return e.Processors * max(2, min(waves, 32, points>>14/e.Processors))
}

// Evaluate implements engine.Engine.
func (e *Engine) Evaluate(dst, xs, src engine.Rows, m mesh.Mesh, outside engine.Outside) error {
	reachLo, reachHi := m.Reach()
	return e.do(func(c *call) {
		if count := dst.Members(); count > 1 {
			group := 1
			if xs.Stride == 0 {
				group = 16
			}
			c.launch(program.Evaluate(src.Width, &m, outside).ForMembers(count), "evaluate", blocksFor(parallel.Chunks(count, group)*dst.Len, 1),
				strided(dst), strided(xs), count, dst.Len, group, strided(src), c.searchable(&m), reachLo, reachHi)
			return
		}
		args := []any{dst.Block, xs.Block, dst.Len, src.Block, c.searchable(&m), reachLo, reachHi}
		// The cache serves a warp's scattered rows one line at a time, and shared memory several times faster.
		if p, bytes := program.EvaluateShared(src.Width, &m, outside, e.SharedBytes); src.Width > 2 && bytes <= e.SharedBytes && dst.Len >= sharedPoints {
			c.launchShared(p, "evaluate", e.sharedBlocks(dst.Len, src), bytes, args)
			return
		}
		if m.Kind == mesh.UnevenList && m.N >= guidedCells && dst.Len >= sharedPoints {
			p, bytes := program.EvaluateGuided(src.Width, outside, e.SharedBytes)
			c.launchShared(p, "evaluate", min(4*e.Processors, dst.Len>>14), bytes, args)
			return
		}
		c.launch(program.Evaluate(src.Width, &m, outside), "evaluate", blocksFor(dst.Len, 2*program.EvaluatePairs), args)
	})
}

// isFlat reports whether members of so many rows lie end to end. Kernels are quicker if they can take them for one.
func isFlat(r engine.Rows, rows int) bool { return r.Len == rows && r.Stride == rows*r.Width }

// Sum implements engine.Engine.
func (e *Engine) Sum(dst engine.Rows, operands []engine.Operand) error {
	if dst.Count > 1 && isFlat(dst, dst.Len) && !slices.ContainsFunc(operands, func(a engine.Operand) bool { return !isFlat(a.Rows, dst.Len) || a.Offset != 0 }) {
		dst, operands = dst.Flat(), slices.Clone(operands)
		for i := range operands {
			operands[i].Rows = operands[i].Flat()
		}
	}
	described := make([]any, max(len(operands), 2))
	for i := range described {
		var a engine.Operand
		if i < len(operands) {
			a = operands[i]
		}
		described[i] = []any{a.Block, a.Stride, a.Len, a.Width, a.Offset, a.Weight}
	}
	count := dst.Members()
	p, blocks := program.Sum(dst.Width).ForMembers(count), blocksFor(count*dst.Len*dst.Width, program.SumItems)
	return e.do(func(c *call) {
		if len(described) == 2 {
			c.launch(p, "sum_two", blocks, strided(dst), count, dst.Len, described)
			return
		}
		list := upload(c, appendWords(nil, described))
		c.launch(p, "sum_many", blocks, strided(dst), count, dst.Len, list, len(described))
		c.release(list)
		runtime.KeepAlive(described)
	})
}

// Apply implements engine.Engine.
func (e *Engine) Apply(dst engine.Rows, a, b engine.Operand, s engine.Stencil) error {
	cellByCell := s.Cells == 1 && s.Step() == 1 && !s.Reverse && len(s.Table.Terms) == dst.Width
	if dst.Count > 1 && cellByCell && b.Len == 0 && a.Offset == 0 && isFlat(dst, dst.Len) && isFlat(a.Rows, dst.Len) {
		dst, a.Rows = dst.Flat(), a.Flat()
	}
	count, blocks := dst.Members(), dst.Len*dst.Width/len(s.Table.Terms)
	p := program.Table(s.Table, s.Cells, a.Width, b.Width).ForMembers(count)
	return e.do(func(c *call) {
		var table deviceTable
		threads := blocks
		if !p.Inlined() {
			table, threads = c.table(s.Table), dst.Len*dst.Width
		}
		c.launch(p, "table", blocksFor(count*threads, 1), strided(dst), count, blocks, strided(a.Rows), a.Len, a.Offset,
			strided(b.Rows), b.Len, b.Offset, a.Weight, s.Step(), s.Reverse, c.breakpoints(&s.PerWidth), table.starts, table.terms)
	})
}

// Resample implements engine.Engine.
func (e *Engine) Resample(dst engine.Rows, to mesh.Mesh, first int, src engine.Rows, from mesh.Mesh) error {
	count := dst.Members()
	return e.do(func(c *call) {
		c.launch(program.Resample(src.Width).ForMembers(count), "resample", blocksFor(count*dst.Len, 1),
			strided(dst), count, dst.Len, c.breakpoints(&to), first, strided(src), c.searchable(&from))
	})
}

// Accumulate implements engine.Engine.
func (e *Engine) Accumulate(dst, src engine.Rows, m mesh.Mesh) error {
	p, rounds := program.Accumulate(src.Width, &m)
	count, tiles, board := dst.Members(), blocksFor(src.Len, rounds), 0
	p, team := p.InTeams(count, src.Len)
	for units := tiles; units > 1; units = parallel.Chunks(units, program.Threads) {
		board += units
	}
	return e.do(func(c *call) {
		var boards *pool.Block
		lead := 0
		if tiles > 1 { // the tiles that were read ahead stay in the cache only while they fill a small part of it
			boards, lead = c.zeroed(count*board), min(count*tiles, e.CacheBytes/4/(8*src.Width*rounds*program.Threads))
		}
		c.launch(p, "accumulate", blocksFor((count*tiles+lead)*team, 1), strided(dst), boards, board, count, tiles, lead, strided(src), c.breakpoints(&m))
		c.release(boards)
	})
}

// reduceBlocks fills the largest cards. It does not depend on the card, so neither does the order of a sum.
const reduceBlocks = 2048

// Integrate implements engine.Engine.
func (e *Engine) Integrate(sums []float64, a, b engine.Operand, m mesh.Mesh, first, last int) error {
	count, parts := len(sums), min(blocksFor(last-first, 1), reduceBlocks)
	if count > 1 { // a thread takes 8 cells, and only members too few to fill the card are cut in parts
		parts = min(blocksFor(last-first, 8), parallel.Chunks(4*reduceBlocks, count))
	}
	p, team := program.Integrate(a.Width, b.Width).InTeams(count, parallel.Chunks(last-first, 8))
	partials := sums
	if parts > 1 {
		partials = make([]float64, count*parts)
	}
	err := e.do(func(c *call) {
		launch := func(dst *pool.Block, from, to int) {
			c.launch(p, "integrate", blocksFor((to-from)*parts*team, 1), dst, to-from, parts, first, last,
				strided(a.Some(from, to)), a.Offset, a.Weight, strided(b.Some(from, to)), b.Offset, b.Weight, c.breakpoints(&m))
		}
		if parts == 1 && c.staging.isDirect(sizeOf(sums)) { // the sums then cross the bus while others are made
			c.breakpoints(&m) // their upload may need the buffers
			c.step("integrating", func() error {
				return c.staging.receive(bytesOf(sums), func(pinned []byte, at int) error {
					if launch(c.staging.blockOf(pinned), at/8, (at+len(pinned))/8); at == 0 { // new memory is slow to touch, and the host has time now
						parallel.For(min(count, stageBytes/8), 1<<17, func(from, to int) { clear(sums[from:to]) })
					}
					return c.err
				})
			})
			return
		}
		block := c.alloc(sizeOf(partials))
		launch(block, 0, count)
		c.copyOut(partials, block, 0)
		c.release(block)
	})
	for j := 0; j < count && parts > 1; j++ {
		sums[j] = floats.SumCompensated(partials[j*parts:][:parts])
	}
	return err
}
