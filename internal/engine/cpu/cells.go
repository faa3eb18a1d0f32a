package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Sum implements engine.Engine.
func (Engine) Sum(dst engine.Rows, operands []engine.Operand) error {
	grain := parallel.Grain(4 * dst.Width) // a chunk stays in cache while the operands pass over it
	if parallel.Alone(dst.Members(), dst.Len, grain) {
		sumChunk(dst, operands, 0, 0, dst.Len)
		return nil
	}
	parallel.ForEach(dst.Members(), dst.Len, grain, func(member, from, to int) { sumChunk(dst.Member(member), operands, member, from, to) })
	return nil
}

// sumChunk writes the cells [from, to) of dst, which is one member of the result.
func sumChunk(dst engine.Rows, operands []engine.Operand, member, from, to int) {
	rest := operands[setSum(dst, operands, member, from, to):]
	for i := range rest {
		first, last := max(from, -rest[i].Offset), min(to, rest[i].Len-rest[i].Offset)
		if first >= last {
			continue
		}
		src := rest[i].Member(member)
		if src.Width == dst.Width {
			addScaled(dst.Host[first*dst.Width:last*dst.Width], src.Host[(first+src.Offset)*src.Width:], src.Weight)
			continue
		}
		for cell := first; cell < last; cell++ {
			addScaled(dst.Row(cell)[:src.Width], src.Row(cell+src.Offset), src.Weight)
		}
	}
}

// setSum sets a chunk of dst to the sum of the leading operands that fill it, up to two, and returns their number.
func setSum(dst engine.Rows, operands []engine.Operand, member, from, to int) (used int) {
	var in [2][]float64
	for ; used < min(len(operands), len(in)); used++ {
		src := &operands[used]
		if src.Width != dst.Width || from+src.Offset < 0 || to+src.Offset > src.Len {
			break
		}
		in[used] = src.Host[member*src.Stride+(from+src.Offset)*src.Width:]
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
		weightA, weightB, a, b := operands[0].Weight, operands[1].Weight, in[0][:len(out)], in[1][:len(out)]
		for i := uint(weightedVectors(out, a, b, weightA, weightB)); i < uint(len(out)); i++ {
			out[i] = 0 + weightA*a[i] + weightB*b[i]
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
func (Engine) Apply(dst engine.Rows, a, b engine.Operand, s engine.Stencil) error {
	outputs := len(s.Table.Terms)
	blocks, cost := dst.Len*dst.Width/outputs, s.Table.Size/2
	if b.Width == 0 {
		cost += outputs // a linear table has so few terms that writing the result counts
	}
	if grain := max(64, parallel.Grain(cost)); parallel.Alone(dst.Members(), blocks, grain) {
		applyChunk(dst.Host, &a, &b, &s, blocks, 0, blocks)
	} else {
		applyInChunks(dst, a, b, s, blocks, grain)
	}
	return nil
}

func applyInChunks(dst engine.Rows, a, b engine.Operand, s engine.Stencil, blocks, grain int) {
	parallel.ForEach(dst.Members(), blocks, grain, func(member, from, to int) {
		a, b := a.Member(member), b.Member(member)
		applyChunk(dst.Member(member).Host, &a, &b, &s, blocks, from, to)
	})
}

// applyChunk writes the blocks [from, to) of one member, which has so many in all.
func applyChunk(dst []float64, src, b *engine.Operand, s *engine.Stencil, blocks, from, to int) {
	outputs, stride := len(s.Table.Terms), s.Step()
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
		second := strided{b.Host, (j + b.Offset) * b.Width, b.Width, b.Width}
		applyTable(dst[j*outputs:], count, s.Table, in, second, src.Weight)
	}
	if s.PerWidth.N > 0 {
		divideBlocks(dst, outputs, &s.PerWidth, from, min(to, s.PerWidth.N))
	}
}

// divideBlocks divides the blocks [from, to), of so many values each, by the widths of their cells.
func divideBlocks(blocks []float64, values int, m *mesh.Mesh, from, to int) {
	var room breakRoom
	for j := from; j < to; j += run {
		divideByWidths(blocks[j*values:], values, room.of(m, j, min(j+run, to)))
	}
}

// padded returns count rows from the given one on, with zeros for those that do not exist.
func padded(src engine.Rows, first, count int) []float64 {
	rows := make([]float64, count*src.Width)
	for i := max(first, 0); i < min(first+count, src.Len); i++ {
		copy(rows[(i-first)*src.Width:], src.Row(i))
	}
	return rows
}
