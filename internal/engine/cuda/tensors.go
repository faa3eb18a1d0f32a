package cuda

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
)

// EvaluateTensor implements engine.Engine.
func (e *Engine) EvaluateTensor(dst engine.Rows, xs []engine.Rows, coeffs engine.Rows, axes []engine.Axis) error {
	strides, first := engine.Strides(axes), &axes[0]
	slabs, shared := e.slabsFor(axes, dst.Len)
	p := program.Tensor(axes, shared, slabs > 1)
	var reaches []any // found first, since breakpoints may have to be read from the device
	for i := range axes {
		lo, hi := axes[i].Mesh.Reach()
		reaches = append(reaches, []any{lo, hi})
	}
	return e.do(func(c *call) {
		var described []any
		for i := range axes {
			described = append(described, xs[i].Block, c.searchable(&axes[i].Mesh), reaches[i], axes[i].Shapes.Block, strides[i])
		}
		for slab := range slabs {
			from, to := slab*first.Mesh.N/slabs, (slab+1)*first.Mesh.N/slabs
			size := ((to-from-1)*first.Step() + first.Width) * strides[0]
			args := []any{dst.Block, dst.Len, coeffs.Block, from * first.Step() * strides[0], size, from, to, described}
			switch {
			case shared:
				c.launchShared(p, "evaluate", e.Processors*min(max(dst.Len/(8*size*e.Processors), 1), 4), 8*size+program.TensorQueueBytes, args)
			case slabs > 1:
				c.launchShared(p, "evaluate", blocksFor(dst.Len, 4*slabs), program.TensorQueueBytes, args)
			default:
				c.launch(p, "evaluate", blocksFor(dst.Len, 4), args)
			}
		}
	})
}

// slabsFor returns in how many slabs along the first axis to evaluate n points, and whether from shared memory. That serves
// scattered values several times faster than the cache, and the cache than memory, while each slab costs a pass over the points.
// The bicubic and tricubic rows of the benchmark set the limits.
func (e *Engine) slabsFor(axes []engine.Axis, n int) (slabs int, shared bool) {
	first, plane, terms := &axes[0], 8*engine.Strides(axes)[0], 1
	for _, a := range axes {
		terms *= a.Width
	}
	within := func(bytes int) int {
		if planes := bytes / plane; planes >= first.Width {
			return parallel.Chunks(first.Mesh.N, (planes-first.Width)/first.Step()+1)
		}
		return math.MaxInt
	}
	most := 1
	if len(axes) > 1 && n <= math.MaxUint32 { // the queues hold 32 bits
		most = max(1, min(terms, 64)/4)
	}
	if slabs = within(e.SharedBytes - program.TensorQueueBytes); slabs <= max(1, most/4) && n >= sharedPoints/4 &&
		!slices.ContainsFunc(axes, func(a engine.Axis) bool { return a.Basis == engine.Splines }) {
		return slabs, true
	}
	// Each half of the cache keeps its own copy.
	if slabs = within(e.CacheBytes * 2 / 5); slabs <= 2*most && n*terms >= plane*first.Len() {
		return min(slabs, most), false
	}
	return 1, false
}

// withBands uploads matrices, and passes launch their arguments.
func (c *call) withBands(launch func(args []any), bands ...*engine.Band) {
	var args []any
	for _, b := range bands {
		args = append(args, upload(c, b.Firsts), upload(c, b.Ends), upload(c, append(slices.Clip(b.Weights), 0))) // a block cannot be empty
	}
	launch(args)
	for _, block := range args {
		c.release(block.(*pool.Block))
	}
}

// Spread implements engine.Engine.
func (e *Engine) Spread(dst, src engine.Rows, lines engine.Along, b *engine.Band) error {
	return e.do(func(c *call) {
		c.withBands(func(band []any) {
			c.launch(program.Lines, "spread", parallel.Chunks(lines.Outer*b.Len()*lines.Inner, program.Lines.Threads()),
				dst.Block, src.Block, lines.Outer, lines.Len, lines.Inner, b.Len(), band)
		}, b)
	})
}

// Substitute implements engine.Engine.
func (e *Engine) Substitute(values engine.Rows, lines engine.Along, lower, upper *engine.Band) error {
	return e.do(func(c *call) {
		c.withBands(func(bands []any) {
			c.launch(program.Lines, "substitute", parallel.Chunks(lines.Outer*lines.Inner, program.Lines.Threads()), values.Block, lines.Outer, lines.Len, lines.Inner, bands)
		}, lower, upper)
	})
}

// Transpose implements engine.Engine.
func (e *Engine) Transpose(dst, src engine.Rows, lines engine.Along) error {
	const tile = 32
	return e.do(func(c *call) {
		c.launch(program.Lines, "transpose", lines.Outer*parallel.Chunks(lines.Len, tile)*parallel.Chunks(lines.Inner, tile), dst.Block, src.Block, lines.Len, lines.Inner)
	})
}
