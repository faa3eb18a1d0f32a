package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// run is how many terms are added plainly before their sum joins a compensated one.
const run = 64

// byChunk returns f of each chunk of the cells from first to last−1.
func byChunk(first, last, grain int, f func(from, to int) float64) []float64 {
	results := make([]float64, parallel.Chunks(last-first, grain))
	parallel.For(last-first, grain, func(from, to int) { results[from/grain] = f(first+from, first+to) })
	return results
}

// Reduce implements engine.Engine.
func (Engine) Reduce(kind engine.Reduction, a, b engine.Operand, m mesh.Mesh, first, last int) (float64, error) {
	chunks := byChunk(first, last, parallel.Grain(a.Width+b.Width), func(from, to int) float64 {
		a, b, m := a, b, m // copies whose addresses do not send the arguments to the heap
		switch kind {
		case engine.Integral:
			return integral(&a, &m, from, to)
		case engine.Dot:
			return dot(&a, &b, &m, from, to)
		}
		return maxAbs(a.Host[(from+a.Offset)*a.Width : (to+a.Offset)*a.Width])
	})
	if kind == engine.MaxAbs {
		return maxAbs(chunks), nil
	}
	var sum rounding.Total
	for _, v := range chunks {
		sum.Add(v)
	}
	return sum.Value(), nil
}

func integral(a *engine.Operand, m *mesh.Mesh, from, to int) float64 {
	var sum rounding.Total
	var room breakRoom
	for ; from < to; from += run {
		part, end := 0.0, min(from+run, to)
		rows := a.Host[(from+a.Offset)*a.Width : (end+a.Offset)*a.Width]
		if m.Kind == mesh.Dyadic {
			for at := 0; at < len(rows); at += a.Width {
				part += m.Step * rows[at]
			}
		} else {
			breaks := room.of(m, from, end)
			for i, right := range breaks[1:] {
				part += (right - breaks[i]) * rows[i*a.Width]
			}
		}
		sum.Add(a.Weight * part)
	}
	return sum.Value()
}

func dot(a, b *engine.Operand, m *mesh.Mesh, from, to int) float64 {
	var sum rounding.Total
	var room breakRoom
	squares := legendre.Squares[:min(a.Width, b.Width)]
	for ; from < to; from += run {
		breaks := room.of(m, from, min(from+run, to))
		for i, right := range breaks[1:] {
			x, y, cell := a.Row(from+i+a.Offset), b.Row(from+i+b.Offset), 0.0
			for k, square := range squares {
				cell += square * (a.Weight * x[k]) * (b.Weight * y[k])
			}
			sum.Add((right - breaks[i]) * cell)
		}
	}
	return sum.Value()
}

func maxAbs(values []float64) float64 {
	// Without its sign, a float's bits order as its size does, and NaN comes last.
	var largest uint64
	for _, v := range values {
		largest = max(largest, math.Float64bits(v)<<1)
	}
	return math.Float64frombits(min(largest>>1, math.Float64bits(math.Inf(1))))
}
