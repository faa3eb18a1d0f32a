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
		rest := operands[setSum(dst, operands, from, to):]
		for i := range rest {
			src := &rest[i]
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

// setSum sets a chunk of dst to the sum of the leading operands that fill it, up to two, and returns their number.
func setSum(dst engine.Rows, operands []engine.Operand, from, to int) (used int) {
	var in [2][]float64
	for ; used < min(len(operands), len(in)); used++ {
		src := &operands[used]
		if src.Width != dst.Width || from+src.Offset < 0 || to+src.Offset > src.Len {
			break
		}
		in[used] = src.Host[(from+src.Offset)*src.Width:]
	}
	out := dst.Host[from*dst.Width : to*dst.Width]
	switch used {
	case 0:
		clear(out)
	case 1:
		weight := operands[0].Weight
		for i, a := range in[0][:len(out)] {
			out[i] = 0 + weight*a // as a sum from zero would, this turns −0 into 0
		}
	case 2:
		weightA, weightB, b := operands[0].Weight, operands[1].Weight, in[1][:len(out)]
		for i, a := range in[0][:len(out)] {
			out[i] = 0 + weightA*a + weightB*b[i]
		}
	}
	return used
}

func addScaled(dst, src []float64, weight float64) {
	for i, v := range src[:len(dst)] {
		dst[i] += weight * v
	}
}

// Apply implements engine.Engine.
func (Engine) Apply(dst engine.Rows, src engine.Operand, s engine.Stencil) error {
	outputs, stride := len(s.Table.Terms), s.Step()
	blocks := len(dst.Host) / outputs
	parallel.For(blocks, max(64, parallel.Grain(s.Table.Size/2+outputs)), func(from, to int) {
		for j, count := from, 0; j < to; j += count {
			first := j*stride + src.Offset
			if s.Reverse {
				first = (blocks-1-j)*stride + src.Offset
			}
			// Blocks that lie inside the source go together, and the others one by one.
			count = 1
			if !s.Reverse && first >= 0 {
				count = max(1, min(to-j, (src.Len-s.Cells-first)/stride+1))
			}
			in := strided{window(src.Rows, first, s.Cells), s.Cells * src.Width, stride * src.Width}
			applyTable(dst.Host[j*outputs:], count, s.Table, in, strided{}, src.Weight)
		}
		perWidth := s.PerWidth // a copy whose address does not send s to the heap
		for j := from; j < min(to, s.PerWidth.N); j++ {
			width := perWidth.Width(j)
			for k := j * outputs; k < (j+1)*outputs; k++ {
				dst.Host[k] /= width
			}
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
	parallel.For(dst.Len, max(64, parallel.Grain(table.Size/2)), func(from, to int) {
		rows := func(src engine.Operand) strided {
			return strided{src.Host[(from+src.Offset)*src.Width:], src.Width, src.Width}
		}
		applyTable(dst.Host[from*dst.Width:], to-from, table, rows(a), rows(b), 1)
	})
	return nil
}

// Resample implements engine.Engine.
func (Engine) Resample(dst engine.Rows, target mesh.Mesh, first int, src engine.Rows, source mesh.Mesh) error {
	parallel.For(dst.Len, parallel.Grain(4*dst.Width*dst.Width), func(from, to int) {
		scratch := make([]float64, dst.Width)
		x1 := target.Break(first + from)
		cell := source.Find(x1)
		left, right := source.Break(cell), source.Break(cell+1)
		for i := from; i < to; i++ {
			x0 := x1
			x1 = target.Break(first + i + 1)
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
