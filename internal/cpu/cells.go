package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/parallel"
)

// Sum implements engine.Engine.
func (Engine) Sum(dst engine.Rows, operands []engine.Operand) error {
	// A chunk stays in cache while the operands pass over it.
	parallel.For(dst.Len, parallel.Grain(4*dst.Width), func(from, to int) {
		clear(dst.Host[from*dst.Width : to*dst.Width])
		for i := range operands {
			src := &operands[i]
			first, last := max(from, -src.Offset), min(to, src.Len-src.Offset)
			if first >= last {
				continue
			}
			if src.Width == dst.Width {
				addScaled(dst.Host[first*dst.Width:last*dst.Width], src.Host[(first+src.Offset)*src.Width:], src.Weight)
				continue
			}
			for cell := first; cell < last; cell++ {
				addScaled(dst.Row(cell)[:src.Width], src.Row(cell+src.Offset), src.Weight)
			}
		}
	})
	return nil
}

func addScaled(dst, src []float64, weight float64) {
	for i, v := range src[:len(dst)] {
		dst[i] += weight * v
	}
}

// Apply implements engine.Engine.
func (Engine) Apply(dst engine.Rows, src engine.Operand, s engine.Stencil) error {
	outputs := len(s.Table.Terms)
	blocks := len(dst.Host) / outputs
	parallel.For(blocks, parallel.Grain(s.Table.Size+outputs), func(from, to int) {
		for j := from; j < to; j++ {
			first, scale := j, src.Weight
			if s.Reverse {
				first = blocks - 1 - j
			}
			if s.PerWidth.N > 0 {
				scale /= s.PerWidth.Width(j)
			}
			s.Table.Apply(dst.Host[j*outputs:], window(src.Rows, first*s.Cells+src.Offset, s.Cells), scale)
		}
	})
	return nil
}

// window returns count rows from the given one on, with zeros for those that do not exist.
func window(src engine.Rows, first, count int) []float64 {
	if first >= 0 && first+count <= src.Len {
		return src.Host[first*src.Width:]
	}
	padded := make([]float64, count*src.Width)
	for i := max(first, 0); i < min(first+count, src.Len); i++ {
		copy(padded[(i-first)*src.Width:], src.Row(i))
	}
	return padded
}

// Multiply implements engine.Engine.
func (Engine) Multiply(dst engine.Rows, a, b engine.Operand) error {
	table := legendre.Product(a.Width, b.Width)
	parallel.For(dst.Len, parallel.Grain(table.Size), func(from, to int) {
		for i := from; i < to; i++ {
			table.ApplyPair(dst.Row(i), a.Row(i+a.Offset), b.Row(i+b.Offset))
		}
	})
	return nil
}

// Resample implements engine.Engine.
func (Engine) Resample(dst engine.Rows, target mesh.Mesh, src engine.Rows, source mesh.Mesh) error {
	parallel.For(dst.Len, parallel.Grain(4*dst.Width*dst.Width), func(from, to int) {
		scratch := make([]float64, dst.Width)
		x1 := target.Break(from)
		cell := source.Find(x1)
		left, right := source.Break(cell), source.Break(cell+1)
		for i := from; i < to; i++ {
			x0 := x1
			x1 = target.Break(i + 1)
			mid := mesh.Middle(x0, x1)
			for mid >= right && cell < source.N-1 {
				cell++
				left, right = right, source.Break(cell+1)
			}
			switch {
			case mid < left || mid >= right:
				clear(dst.Row(i))
			case x0 == left && x1 == right:
				copy(dst.Row(i), src.Row(cell))
			default:
				legendre.Restrict(dst.Row(i), src.Row(cell), (x0-left)/(right-left), (x1-x0)/(right-left), scratch)
			}
		}
	})
	return nil
}
