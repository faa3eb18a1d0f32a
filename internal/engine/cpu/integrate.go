package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// run is how many terms are added plainly before their sum joins a compensated one.
const run = 64

// Integrate implements engine.Engine.
func (Engine) Integrate(sums []float64, a, b engine.Operand, m mesh.Mesh, first, last int) error {
	grain := parallel.Grain(a.Width + b.Width)
	if parallel.Alone(len(sums), last-first, grain) {
		sums[0] = integrateChunk(&a, &b, &m, first, last) + 0 // as a sum from zero would, this turns −0 into 0
	} else {
		integrateInChunks(sums, a, b, m, first, last, grain)
	}
	return nil
}

func integrateInChunks(sums []float64, a, b engine.Operand, m mesh.Mesh, first, last, grain int) {
	chunks := parallel.Chunks(last-first, grain)
	parts := make([]float64, len(sums)*chunks)
	parallel.ForEach(len(sums), last-first, grain, func(member, from, to int) {
		a, b := a.Member(member), b.Member(member)
		parts[member*chunks+from/grain] = integrateChunk(&a, &b, &m, first+from, first+to)
	})
	for j := range sums {
		var sum rounding.Total
		for _, part := range parts[j*chunks:][:chunks] {
			sum.Add(part)
		}
		sums[j] = sum.Value()
	}
}

func integrateChunk(a, b *engine.Operand, m *mesh.Mesh, from, to int) float64 {
	if b.Width == 0 {
		return integral(a, m, from, to)
	}
	return dot(a, b, m, from, to)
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
