//go:build cuda

package cuda

import (
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Ramp implements engine.Engine.
func (e *Engine) Ramp(dst engine.Rows, m mesh.Mesh) error {
	return e.do(func(c *call) {
		c.launch(program.Ramp, "ramp", blocksFor(dst.Len, 1), dst.Block, dst.Len, c.breakpoints(&m))
	})
}

// sharedPoints is the number of points that repays each block's copy of the rows.
const sharedPoints = 1 << 22

// sharedBlocks weighs many blocks, which even out the multiprocessors' unequal shares of the memory's speed, against
// the copy of the rows that each makes.
func (e *Engine) sharedBlocks(points int, src engine.Rows) int {
	waves := points / (2 * src.Len * src.Width * src.Width * e.processors)
	return e.processors * max(2, min(waves, 32, points>>14/e.processors))
}

// Evaluate implements engine.Engine.
func (e *Engine) Evaluate(dst, xs, src engine.Rows, m mesh.Mesh, outside engine.Outside) error {
	return e.do(func(c *call) {
		args := []any{dst.Block, xs.Block, dst.Len, src.Block, c.searchable(&m)}
		// The cache serves a warp's scattered rows one line at a time, and shared memory several times faster.
		p, rowBytes := program.EvaluateShared(src.Width, &m, outside)
		if bytes := src.Len * rowBytes; src.Width > 2 && bytes <= e.sharedBytes && dst.Len >= sharedPoints {
			c.launchShared(p, "evaluate", e.sharedBlocks(dst.Len, src), bytes, args)
			return
		}
		c.launch(program.Evaluate(src.Width, &m, outside), "evaluate", blocksFor(dst.Len, 2*program.EvaluatePairs), args)
	})
}

// Sum implements engine.Engine.
func (e *Engine) Sum(dst engine.Rows, operands []engine.Operand) error {
	described := make([]any, max(len(operands), 2))
	for i := range described {
		var a engine.Operand
		if i < len(operands) {
			a = operands[i]
		}
		described[i] = []any{a.Block, a.Len, a.Width, a.Offset, a.Weight}
	}
	values := dst.Len * dst.Width
	p, blocks := program.Sum(dst.Width), blocksFor(values, program.SumItems)
	return e.do(func(c *call) {
		if len(described) == 2 {
			c.launch(p, "sum_two", blocks, dst.Block, values, described)
			return
		}
		list := upload(c, appendWords(nil, described))
		c.launch(p, "sum_many", blocks, dst.Block, values, list, len(described))
		c.release(list)
		runtime.KeepAlive(described)
	})
}

// Apply implements engine.Engine.
func (e *Engine) Apply(dst engine.Rows, src engine.Operand, s engine.Stencil) error {
	return e.applyTable(dst, src, engine.Operand{}, s)
}

// Multiply implements engine.Engine.
func (e *Engine) Multiply(dst engine.Rows, a, b engine.Operand) error {
	return e.applyTable(dst, a, b, engine.Stencil{Table: legendre.Product(a.Width, b.Width), Cells: 1})
}

func (e *Engine) applyTable(dst engine.Rows, a, b engine.Operand, s engine.Stencil) error {
	p := program.Table(s.Table, s.Cells, a.Width, b.Width)
	blocks := dst.Len * dst.Width / len(s.Table.Terms)
	return e.do(func(c *call) {
		var table deviceTable
		threads := blocks
		if !p.Inlined() {
			table, threads = c.table(s.Table), dst.Len*dst.Width
		}
		c.launch(p, "table", blocksFor(threads, 1), dst.Block, blocks, a.Block, a.Len, a.Offset, b.Block, b.Len, b.Offset,
			a.Weight, s.Step(), s.Reverse, c.breakpoints(&s.PerWidth), table.starts, table.terms)
	})
}

// Resample implements engine.Engine.
func (e *Engine) Resample(dst engine.Rows, to mesh.Mesh, first int, src engine.Rows, from mesh.Mesh) error {
	return e.do(func(c *call) {
		c.launch(program.Resample(src.Width), "resample", blocksFor(dst.Len, 1),
			dst.Block, dst.Len, c.breakpoints(&to), first, src.Block, c.searchable(&from))
	})
}

// Accumulate implements engine.Engine.
func (e *Engine) Accumulate(dst, src engine.Rows, m mesh.Mesh) error {
	p, count := program.Accumulate(src.Width), blocksFor(src.Len, program.TileRounds)
	return e.do(func(c *call) {
		tiles, breakpoints := c.alloc(8*count), c.breakpoints(&m)
		c.launch(p, "tile_integrals", count, tiles, src.Block, breakpoints)
		c.launch(p, "tiles_before", 1, tiles, count)
		c.launch(p, "accumulate", count, dst.Block, tiles, src.Block, breakpoints)
		c.release(tiles)
	})
}

// reduceBlocks fills the largest cards. It does not depend on the card, so neither does the order of a sum.
const reduceBlocks = 2048

var reductionKernels = map[engine.Reduction]string{engine.Integral: "integral", engine.Dot: "dot", engine.MaxAbs: "max_abs"}

// Reduce implements engine.Engine.
func (e *Engine) Reduce(kind engine.Reduction, a, b engine.Operand, m mesh.Mesh, first, last int) (float64, error) {
	if generatedIsFaster(kind, &a, &b, &m, last-first) {
		// Dot's sums are divided by 2k+1 only at the end, so they can overflow where its value does not.
		if value, err := e.reduceGenerated(kind, &a, &b, m.Step, first, last); err != nil || kind != engine.Dot || value-value == 0 {
			return value, err
		}
	}
	return e.reduceWritten(kind, a, b, m, first, last)
}

func (e *Engine) reduceWritten(kind engine.Reduction, a, b engine.Operand, m mesh.Mesh, first, last int) (float64, error) {
	partials := make([]float64, min(blocksFor(last-first, 1), reduceBlocks))
	err := e.do(func(c *call) {
		block := c.alloc(sizeOf(partials))
		c.launch(program.Reduce(a.Width, b.Width), reductionKernels[kind], len(partials),
			block, first, last, a.Block, a.Offset, a.Weight, b.Block, b.Offset, b.Weight, c.breakpoints(&m))
		c.copyOut(partials, block, 0)
		c.release(block)
	})
	if kind == engine.MaxAbs {
		return slices.Max(partials), err
	}
	return floats.SumCompensated(partials), err
}
