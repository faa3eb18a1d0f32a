package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// cuts lists the target cells of a run that are a proper part of a source cell. The assembly knows the layout: see
// asmgen.
type cuts struct {
	source, target       [run]int     // where the rows start
	start, length, whole [run]float64 // of the part, from the source cell's left end; and that cell's width
}

// Resample implements engine.Engine.
func (Engine) Resample(dst engine.Rows, target mesh.Mesh, first int, src engine.Rows, source mesh.Mesh) error {
	parallel.ForEach(dst.Members(), dst.Len, max(4, parallel.Grain(dst.Width*dst.Width)&^3), func(member, from, to int) {
		dst, src := dst.Member(member), src.Member(member)
		target, source := target, source     // taking the address of a copy keeps the argument off the heap
		scratch := borrow(2 * 4 * dst.Width) // two rows for each of four lanes
		defer scratches.Put(scratch)
		var room breakRoom
		var c cuts
		cell := source.Find(target.Break(first + from))
		for ; from < to; from += run {
			var n int
			n, cell = c.find(&dst, from, room.of(&target, first+from, first+min(from+run, to)), &src, &source, cell)
			c.restrict(&dst, &src, n, *scratch)
		}
	})
	return nil
}

// find goes through the target cells that breaks bounds, whose rows start at row from of dst. It copies whole source
// cells, zeroes cells outside the source, and lists the rest in c. The search of the source starts at cell. It returns
// the number of cuts and the source cell reached.
func (c *cuts) find(dst *engine.Rows, from int, breaks []float64, src *engine.Rows, source *mesh.Mesh, cell int) (n, reached int) {
	if n = c.findVectors(dst.Width, from, breaks, source, cell); n > 0 {
		cell, from, breaks = c.source[n-1]/dst.Width, from+n, breaks[n:]
	}
	left, right, x0 := source.Break(cell), source.Break(cell+1), breaks[0]
	for i, x1 := range breaks[1:] {
		mid := mesh.Middle(x0, x1)
		for mid >= right && cell < source.N-1 {
			cell++
			left, right = right, source.Break(cell+1)
		}
		switch {
		case mid < left || mid >= right:
			clear(dst.Row(from + i))
		case x0 == left && x1 == right:
			copy(dst.Row(from+i), src.Row(cell))
		default:
			c.source[n], c.target[n] = cell*dst.Width, (from+i)*dst.Width
			c.start[n], c.length[n], c.whole[n] = x0-left, x1-x0, right-left
			n++
		}
		x0 = x1
	}
	return n, cell
}

// restrict writes the rows of the first n cuts.
func (c *cuts) restrict(dst, src *engine.Rows, n int, scratch []float64) {
	for i := c.restrictVectors(dst, src, n, scratch); i < n; i++ {
		out, in := dst.Host[c.target[i]:], src.Host[c.source[i]:][:dst.Width]
		if start, width := c.start[i]/c.whole[i], c.length[i]/c.whole[i]; dst.Width == 4 {
			restrictCubic((*[4]float64)(out), (*[4]float64)(in), start, width)
		} else {
			legendre.Restrict(out, in, start, width, scratch)
		}
	}
}

// restrictCubic is legendre.Restrict in closed form. With s = m + w·u, it expands P_2(s) and P_3(s) in the P_k(u).
func restrictCubic(dst, c *[4]float64, start, w float64) {
	m := 2*start + w - 1
	mm, ww := m*m, w*w
	// The factors are formed first: none is much above 1, so a product overflows only where the result may.
	dst[0] = c[0] + m*c[1] + (1.5*mm+0.5*ww-0.5)*c[2] + m*(2.5*(mm+ww)-1.5)*c[3]
	dst[1] = w*c[1] + 3*m*w*c[2] + w*(7.5*mm+1.5*ww-1.5)*c[3]
	dst[2] = w*(w*c[2]) + w*(w*c[3])*(5*m)
	dst[3] = w * (w * (w * c[3]))
}
