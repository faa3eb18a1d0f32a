package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// EvaluatePack implements engine.Engine.
func (Engine) EvaluatePack(dst, xs, which engine.Rows, p engine.Pack) error {
	parallel.For(dst.Len, parallel.Grain(dst.Width*4*p.Cells.Width), func(from, to int) {
		for i := from; i < to; i++ {
			first, row := 0, dst.Row(i)
			if which.Len > 0 {
				first = int(which.Host[i])
			}
			for j := range row {
				row[j] = packedValue(&p, first+j, xs.Host[i])
			}
		}
	})
	return nil
}

func packedValue(p *engine.Pack, function int, x float64) float64 {
	if x != x {
		return x
	}
	from, to := p.Span(function)
	if from == to {
		return 0
	}
	lo, hi, row := p.Cell(p.Find(from, to, x))
	if x < lo || x > hi || x == hi && hi != p.Hi {
		return 0
	}
	return legendre.Eval(row, (x-lo)/(hi-lo))
}

// DotPack implements engine.Engine.
func (Engine) DotPack(dst engine.Rows, p engine.Pack, f engine.Rows, m mesh.Mesh) error {
	pieces := (p.Cells.Len+m.N)/dst.Len + 1
	parallel.For(dst.Len, parallel.Grain(pieces*(p.Cells.Width*p.Cells.Width+f.Width*f.Width)), func(from, to int) {
		var own, other legendre.Window
		for j := from; j < to; j++ {
			sum := 0.0
			for cell, end := p.Span(j); cell < end; cell++ {
				lo, hi, row := p.Cell(cell)
				for i := m.Find(lo); i < m.N; i++ {
					left, right := m.Break(i), m.Break(i+1)
					x0, x1 := max(lo, left), min(hi, right)
					if x0 >= x1 {
						break
					}
					a, b, mean := own.Onto(x0, x1, row, lo, hi), other.Onto(x0, x1, f.Row(i), left, right), 0.0
					for k := range min(len(a), len(b)) {
						mean += legendre.Squares[k] * a[k] * b[k]
					}
					sum += mean * (x1 - x0)
				}
			}
			dst.Host[j] = sum
		}
	})
	return nil
}

// CombinePack implements engine.Engine.
func (Engine) CombinePack(dst engine.Rows, m mesh.Mesh, p engine.Pack, weights engine.Rows, c engine.Cover) error {
	entries := engine.Indices(c.Entries.Host)
	parallel.For(dst.Len, parallel.Grain((c.Entries.Len/dst.Len+1)*dst.Width*dst.Width), func(from, to int) {
		var window legendre.Window
		for i := from; i < to; i++ {
			sum, x0, x1 := dst.Row(i), m.Break(i), m.Break(i+1)
			clear(sum)
			for e := int(c.Starts.Host[i]); e < int(c.Starts.Host[i+1]); e++ {
				weight := weights.Host[entries[2*e]]
				lo, hi, row := p.Cell(int(entries[2*e+1]))
				for k, v := range window.Onto(x0, x1, row, lo, hi) {
					sum[k] += weight * v
				}
			}
		}
	})
	return nil
}
