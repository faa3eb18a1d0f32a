package approx

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Operand is a piecewise polynomial on a problem's mesh, with its Legendre rows end to end.
type Operand struct {
	Mesh  mesh.Mesh
	Rows  []float64
	Width int
}

func (o *Operand) row(cell int) []float64 { return o.Rows[cell*o.Width:][:o.Width] }

// at evaluates one cell's polynomial. It loses nothing far from the origin, since x+dx is never formed.
func (o *Operand) at(cell int, x, dx float64) float64 {
	left := o.Mesh.Break(cell)
	return legendre.Eval(o.row(cell), (x-left+dx)/(o.Mesh.Break(cell+1)-left))
}

// noise estimates the rounding error of a cell's values, which is no smaller where they are near zero.
func (o *Operand) noise(cell int) (sum float64) {
	for k, c := range o.row(cell) {
		sum += eps * float64(2+k) * math.Abs(c)
	}
	return sum
}

// Compose makes g(inner(x)) the problem's function.
func (p *Problem) Compose(g func(float64) float64, inner *Operand) {
	// An approximation's own error, and rounding in larger neighbours, also take a function out of g's domain.
	stray := 0.0
	for cell := range inner.Mesh.N {
		stray = max(stray, 8*inner.noise(cell))
	}
	inDomain := func(y float64) float64 {
		value := g(y)
		for nudge := stray / 1024; math.IsNaN(value) && nudge > 0 && nudge <= stray; nudge *= 2 {
			if value = g(y + nudge); math.IsNaN(value) {
				value = g(y - nudge)
			}
		}
		return value
	}
	p.Value = func(cell int, x, dx float64) float64 {
		y := inner.at(cell, x, dx)
		if math.Abs(y) <= stray && math.Abs(y) <= inner.noise(cell) && math.IsInf(g(0), 0) {
			y = 0 // rounding must not hide a pole of g
		}
		return inDomain(y)
	}
	p.Noise = func(cell int, x, dx float64) (noise float64) {
		y, spread := inner.at(cell, x, dx), inner.noise(cell)
		if math.IsNaN(g(y)) {
			spread = stray
		}
		value := inDomain(y)
		for _, other := range [2]float64{g(y - spread), g(y + spread)} {
			if change := math.Abs(other - value); change <= largestValue {
				noise = max(noise, change)
			}
		}
		return noise
	}
}

// Divide makes top(x)/bottom(x) the problem's function.
func (p *Problem) Divide(top, bottom *Operand) {
	p.Concurrent = true
	p.Value = func(cell int, x, dx float64) float64 { return top.at(cell, x, dx) / bottom.at(cell, x, dx) }
	p.Noise = func(cell int, x, dx float64) float64 {
		return (top.noise(cell) + math.Abs(p.Value(cell, x, dx))*bottom.noise(cell)) / math.Abs(bottom.at(cell, x, dx))
	}
}

// FirstZero returns the first point at which the operand is zero to rounding, one-sided limits included, or NaN.
func (o *Operand) FirstZero() float64 {
	part, scratch := make([]float64, o.Width), make([]float64, o.Width)
	for cell := range o.Mesh.N {
		// Step across the cell, in strides on which the mean outweighs the other terms.
		noise := 2 * o.noise(cell)
		for t, stride := 0.0, 1.0; t < 1; {
			stride = min(stride, 1-t)
			legendre.Restrict(part, o.row(cell), t, stride, scratch)
			swing := 0.0
			for _, c := range part[1:] {
				swing += math.Abs(c)
			}
			switch {
			case math.Abs(part[0])-swing > noise:
				t, stride = t+stride, 2*stride
			case swing > noise/2 && stride > eps:
				stride /= 2
			case t == 0:
				return o.Mesh.Break(cell)
			default:
				left, width := o.Mesh.Break(cell), o.Mesh.Width(cell)
				return roundest(max(left, left+width*(t-16*stride)), left+width*min(1, t+16*stride))
			}
		}
	}
	return math.NaN()
}
