package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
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
			first, direction := j*stride+src.Offset, 1
			room := src.Len - s.Cells - first // the cells that lie ahead
			if s.Reverse {
				first, direction = (blocks-1-j)*stride+src.Offset, -1
				room = first
			}
			// Blocks that lie inside the source go together, and the others one by one.
			in := strided{src.Host, first * src.Width, s.Cells * src.Width, direction * stride * src.Width}
			if count = min(to-j, room/stride+1); first < 0 || first+s.Cells > src.Len {
				count, in.host, in.first = 1, padded(src.Rows, first, s.Cells), 0
			}
			applyTable(dst.Host[j*outputs:], count, s.Table, in, strided{}, src.Weight)
		}
		perWidth := s.PerWidth // a copy whose address does not send s to the heap
		var room breakRoom
		for j, end := from, min(to, perWidth.N); j < end; j += run {
			divideByWidths(dst.Host[j*outputs:], outputs, room.of(&perWidth, j, min(j+run, end)))
		}
	})
	return nil
}

// padded returns count rows from the given one on, with zeros for those that do not exist.
func padded(src engine.Rows, first, count int) []float64 {
	rows := make([]float64, count*src.Width)
	for i := max(first, 0); i < min(first+count, src.Len); i++ {
		copy(rows[(i-first)*src.Width:], src.Row(i))
	}
	return rows
}

// Multiply implements engine.Engine.
func (Engine) Multiply(dst engine.Rows, a, b engine.Operand) error {
	table := legendre.Product(a.Width, b.Width)
	parallel.For(dst.Len, max(64, parallel.Grain(table.Size/2)), func(from, to int) {
		rows := func(src engine.Operand) strided {
			return strided{src.Host, (from + src.Offset) * src.Width, src.Width, src.Width}
		}
		applyTable(dst.Host[from*dst.Width:], to-from, table, rows(a), rows(b), 1)
	})
	return nil
}
