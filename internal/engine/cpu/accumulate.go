package cpu

import (
	"runtime"
	"sync/atomic"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Accumulate implements engine.Engine. It reads the source from memory once: a chunk is integrated, passes the running
// total to the next, and is then written while it is still in cache.
func (Engine) Accumulate(dst, src engine.Rows, m mesh.Mesh) error {
	grain := parallel.Grain(2 * dst.Width)
	if parallel.Alone(dst.Members(), dst.Len, grain) {
		accumulateChunk(&dst, &src, &m, 0, dst.Len, rounding.Total{})
	} else {
		accumulateInChunks(dst, src, m, grain)
	}
	return nil
}

func accumulateInChunks(dst, src engine.Rows, m mesh.Mesh, grain int) {
	links := parallel.Chunks(dst.Len, grain) - 1
	totals := make([]atomic.Pointer[rounding.Total], dst.Members()*links) // the integral up to the end of each chunk, except a member's last
	parallel.ForEach(dst.Members(), dst.Len, grain, func(member, from, to int) {
		dst, src, m := dst.Member(member), src.Member(member), m // taking the address of a copy keeps m off the heap
		totals := totals[member*links:][:links]
		var before rounding.Total
		c, own := from/grain, 0.0
		if c < len(totals) {
			own = integral(&engine.Operand{Rows: src, Weight: 1}, &m, from, to)
		}
		if c > 0 {
			// Chunks start in order, so the previous one is already running. Spin, because sleeping would add a wake-up
			// to every chunk's wait.
			for totals[c-1].Load() == nil {
				runtime.Gosched()
			}
			before = *totals[c-1].Load()
		}
		if c < len(totals) {
			after := before
			after.Add(own)
			totals[c].Store(&after)
		}
		accumulateChunk(&dst, &src, &m, from, to, before)
	})
}

// accumulateChunk writes the antiderivative on the cells [from, to), given the integral before them.
func accumulateChunk(dst, src *engine.Rows, m *mesh.Mesh, from, to int, before rounding.Total) {
	var room breakRoom
	for ; from < to; from += run {
		before.Add(accumulateRun(dst, src, from, room.of(m, from, min(from+run, to)), before.Value()))
	}
}

// accumulateRun writes the antiderivative on the cells that breaks bounds, starting at row from with the value level. It
// returns the integral over those cells.
func accumulateRun(dst, src *engine.Rows, from int, breaks []float64, level float64) (sum float64) {
	in, out := src.Host[from*src.Width:], dst.Host[from*dst.Width:]
	for i, right := range breaks[1:] {
		width := right - breaks[i]
		if src.Width == 4 { // cubics are the common case, and straight-line code is twice as fast
			c, o := (*[4]float64)(in), (*[5]float64)(out)
			c0, c1, c2, c3 := width/2*c[0], width*(1.0/6)*c[1], width*(1.0/10)*c[2], width*(1.0/14)*c[3]
			o[0], o[1], o[2], o[3], o[4] = c0-c1+(level+sum), c0-c2, c1-c3, c2, c3
		} else {
			legendre.Integrate(out, in[:src.Width], width)
			out[0] += level + sum
		}
		sum += width * in[0]
		in, out = in[src.Width:], out[dst.Width:]
	}
	return sum
}
