package cuda

import (
	"unsafe"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// zeroed returns a block of so many words that are 0.
func (c *call) zeroed(words int) *pool.Block {
	block := c.alloc(8 * words)
	c.launch(program.Ramp, "ramp", blocksFor(words, 1), block, words, c.breakpoints(&mesh.Mesh{Kind: mesh.Uniform, N: words}))
	return block
}

// fetch returns so many values of a block, and releases it.
func fetch[T any](c *call, block *pool.Block, count int) []T {
	words := cpu.Unzeroed(count * int(unsafe.Sizeof(*new(T))) / 8)
	if count > 0 {
		c.copyOut(words, block, 0)
	}
	c.release(block)
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), count)
}

// optional is upload for a slice that may be nil.
func optional[T any](c *call, values []T) *pool.Block {
	if values == nil {
		return nil
	}
	return upload(c, values)
}

// Interpolate implements engine.Engine.
func (e *Engine) Interpolate(dst, y engine.Rows, p engine.Interpolation) (bound float64, err error) {
	kernel, margin := program.Interpolate(p.Rule, &p.Mesh)
	count, lead := dst.Members(), 0
	if p.Rule == engine.PeriodicSpline {
		lead = engine.SplineMargin
	}
	blocks := parallel.Chunks(count*(y.Len+2*lead), kernel.Threads()-2*margin)
	err = e.do(func(c *call) {
		order, equations, largest := optional(c, p.Order), optional(c, p.Equations), c.zeroed(1)
		source := []any{y.Block, order, count, lead, 1 / float64(y.Len+2*lead), c.breakpoints(&p.Mesh)}
		var turns *pool.Block
		if p.Rule == engine.Akima {
			turns = c.zeroed(count)
			c.launch(kernel, "largest_turns", blocks, turns, source)
		}
		c.launch(kernel, "interpolate", blocks, dst.Block, largest, source, turns, equations, p.Given[0], p.Given[1])
		bound = fetch[float64](c, largest, 1)[0]
		c.release(order, equations, turns)
	})
	return bound, err
}

// workers returns how many blocks take members in turn, given the values of scratch that each thread needs.
func workers(y engine.Rows, count, scratch int) (blocks, threads int) {
	const leastBudget = 1 << 22
	threads = max(1, min(count, max(leastBudget, count*y.Len/8)/scratch))
	return blocksFor(threads, 1), threads
}

// smooth runs one of the kernels that sweep a smoothing spline's costs.
func (c *call) smooth(kernel string, y engine.Rows, p engine.Smoothing, results ...any) {
	const costValues = 5
	count := len(p.InvLambdas)
	blocks, threads := workers(y, count, costValues*y.Len)
	points, invLambdas, lefts := upload(c, p.Points), upload(c, p.InvLambdas), c.alloc(8*costValues*y.Len*threads)
	c.launch(program.Smooth, kernel, blocks, results, strided(y), count, y.Len, points, invLambdas, lefts, threads)
	c.release(points, invLambdas, lefts)
}

// Smooth implements engine.Engine.
func (e *Engine) Smooth(dst, y engine.Rows, p engine.Smoothing) (bound float64, err error) {
	err = e.do(func(c *call) {
		largest := c.zeroed(1)
		c.smooth("smooth", y, p, dst.Block, largest)
		bound = fetch[float64](c, largest, 1)[0]
	})
	return bound, err
}

// CrossValidate implements engine.Engine.
func (e *Engine) CrossValidate(y engine.Rows, p engine.Smoothing) (all []engine.Residuals, err error) {
	err = e.do(func(c *call) {
		block := c.alloc(len(p.InvLambdas) * int(unsafe.Sizeof(engine.Residuals{})))
		c.smooth("cross_validate", y, p, block)
		all = fetch[engine.Residuals](c, block, len(p.InvLambdas))
	})
	return all, err
}

// Replay implements engine.Engine.
func (e *Engine) Replay(dst, y engine.Rows, t *engine.Tape) error {
	blocks, threads := workers(y, dst.Members(), t.Scratch)
	return e.do(func(c *call) {
		steps, scratch := upload(c, t.Steps), c.alloc(8*t.Scratch*threads)
		c.launch(program.Replay, "replay", blocks, strided(dst), strided(y), dst.Members(), steps, len(t.Steps), t.Inputs, t.Outputs, t.Scratch, scratch, threads)
		c.release(steps, scratch)
	})
}

// Pick implements engine.Engine.
func (e *Engine) Pick(dst, src engine.Rows, which []int) error {
	return e.do(func(c *call) {
		list := upload(c, which)
		c.launch(program.Matrices, "pick", parallel.Chunks(dst.Len*dst.Width, program.Matrices.Threads()), dst.Block, src.Block, list, dst.Len, dst.Width)
		c.release(list)
	})
}

// Multiply implements engine.Engine.
func (e *Engine) Multiply(dst engine.Rows, a, b engine.Factor) error {
	_, depth := a.Dims()
	size, tiles := dst.Len*dst.Width, parallel.Chunks(dst.Len, program.MatrixTile)*parallel.Chunks(dst.Width, program.MatrixTile)
	// A small result of long sums is made in parts, to occupy the card.
	reach := parallel.Chunks(depth, max(1, min(depth/256, reduceBlocks/2/tiles)))
	parts := parallel.Chunks(depth, reach)
	factor := func(f engine.Factor) []any {
		return []any{f.Block, f.Width, f.Transposed, f.Minus.Block, f.Times.Block}
	}
	return e.do(func(c *call) {
		out := dst.Block
		if parts > 1 {
			out = c.alloc(8 * size * parts)
		}
		c.launch(program.Matrices, "multiply", tiles*parts, out, dst.Len, dst.Width, depth, reach, factor(a), factor(b))
		if parts > 1 {
			c.launch(program.Matrices, "add_parts", parallel.Chunks(size, program.Matrices.Threads()), dst.Block, out, size, parts)
			c.release(out)
		}
	})
}
