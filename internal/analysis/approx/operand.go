package approx

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// operand is a function on the problem's mesh, in host memory.
type operand struct{ *core.Func }

func (p *Problem) operand(f *core.Func) operand {
	aligned := f.Remeshed(p.Op, p.Mesh)
	return operand{aligned.OnHost(p.Op)}
}

// at evaluates one cell's polynomial. It loses nothing far from the origin, since x+dx is never formed.
func (o operand) at(cell int, x, dx float64) float64 {
	left := o.Mesh().Break(cell)
	return legendre.Eval(o.Row(cell), (x-left+dx)/(o.Mesh().Break(cell+1)-left))
}

// noise estimates the rounding error of a cell's values, which is no smaller where they are near zero.
func (o operand) noise(cell int) (sum float64) {
	for k, c := range o.Row(cell) {
		sum += eps * float64(2+k) * math.Abs(c)
	}
	return sum
}

// blur bounds how far a cell's values move in one float64 step of x. A cut at a root may miss it by that much.
func (o operand) blur(cell int) float64 {
	row, lo, hi := o.Row(cell), o.Mesh().Break(cell), o.Mesh().Break(cell+1)
	if len(row) == 1 {
		return 0
	}
	return 2 * (math.Abs(row[1]) + legendre.SlopeVariation(row)) * (eps * max(-lo, hi) / (hi - lo))
}

// Compose approximates g(f(x)). The problem's mesh refines f's.
func (p *Problem) Compose(g func(float64) float64, f *core.Func) core.Func {
	inner := p.operand(f)
	// slack is how far f may leave g's domain. It goes by f's largest cell, because an approximation is no more accurate
	// than that anywhere.
	slack := 0.0
	for cell := range inner.Len() {
		slack = max(slack, 8*inner.uncertainty(cell))
	}
	outline := p.outline(g, inner.ranges())
	if len(outline.patches) > 0 {
		g = outline.at
	}
	slackIn := func(cell int) float64 { return max(slack, 2*inner.blur(cell)) }
	inDomain := func(cell int, y float64) float64 {
		value := g(y)
		if !math.IsNaN(value) {
			return value
		}
		for nudge, most := slack/1024, slackIn(cell); math.IsNaN(value) && nudge > 0 && nudge <= most; nudge *= 2 {
			if value = g(y + nudge); math.IsNaN(value) {
				value = g(y - nudge)
			}
		}
		return value
	}
	fn := function{landmarks: outline.landmarksOf(inner)}
	if p.Elastic && !outline.unfinished {
		fn.cellsPerLandmark = 4
	}
	if len(outline.patches) > 0 {
		fn.doubt = func(cell int, x float64) float64 { return outline.doubt(inner.at(cell, x, 0)) }
	}
	watch := swampWatch{inner: inner, g: g, share: max(core.MostRounding, p.Tolerance), cell: -1}
	fn.value = func(cell int, x, dx float64) float64 {
		y := inner.at(cell, x, dx)
		if math.Abs(y) <= slack && math.Abs(y) <= inner.uncertainty(cell) && math.IsInf(g(0), 0) {
			y = 0 // rounding must not hide a pole of g
		}
		value := inDomain(cell, y)
		watch.see(cell, x, y, value)
		return value
	}
	fn.noise = func(cell int, x, dx float64) (noise float64) {
		y, spread := inner.at(cell, x, dx), inner.noise(cell)
		if math.IsNaN(g(y)) {
			spread = slackIn(cell)
		}
		value := inDomain(cell, y)
		for _, other := range [2]float64{g(y - spread), g(y + spread)} {
			if change := math.Abs(other - value); change <= largestValue {
				noise = max(noise, change)
			}
		}
		return noise
	}
	result, err := fault.Try(p.Op, func() core.Func { return p.solve(fn) })
	watch.check(p.Op) // that may be why the fit failed
	fault.Check(p.Op, err)
	return inner.passOn(result, func(cell int, x float64) float64 {
		y, step := inner.at(cell, x, 0), inner.uncertainty(cell)
		value := inDomain(cell, y)
		return max(math.Abs(inDomain(cell, y+step)-value), math.Abs(inDomain(cell, y-step)-value)) / step
	})
}

// Divide approximates f(x)/q(x). The problem's mesh refines both of theirs.
func (p *Problem) Divide(f, q *core.Func) core.Func {
	q.CheckCovers(p.Op, "the divisor", p.Mesh.Lo, p.Mesh.Hi)
	top, bottom := p.operand(f), p.operand(q)
	if x, found := bottom.firstZero(); found {
		panic(fault.New(p.Op, fault.Invalid, "the divisor is zero at x = %v", x))
	}
	value := func(cell int, x, dx float64) float64 { return top.at(cell, x, dx) / bottom.at(cell, x, dx) }
	noise := func(cell int, x, dx float64) float64 {
		return (top.noise(cell) + math.Abs(value(cell, x, dx))*bottom.noise(cell)) / math.Abs(bottom.at(cell, x, dx))
	}
	ratio := p.solve(function{value: value, noise: noise, concurrent: true})
	if m := ratio.Mesh(); m.N > p.Mesh.N { // a cell was cut, so the divisor may be far smaller than its cell
		allowed := max(core.MostRounding, p.Tolerance) * ratio.Data().Largest(p.Op)
		for i := range m.N {
			x := mesh.Middle(m.Break(i), m.Break(i+1))
			if cell := p.Mesh.Find(x); noise(cell, x, 0) > 8*allowed {
				panic(core.Swamped(p.Op, x, legendre.SumAbs(bottom.Row(cell))))
			}
		}
	}
	ratio = top.passOn(ratio, func(cell int, x float64) float64 { return 1 / bottom.at(cell, x, 0) })
	return bottom.passOn(ratio, func(cell int, x float64) float64 { return value(cell, x, 0) / bottom.at(cell, x, 0) })
}

// firstZero returns the first point at which the operand is zero to within its error, one-sided limits included.
func (o operand) firstZero() (x float64, found bool) {
	part, scratch := make([]float64, o.Width()), make([]float64, o.Width())
	for cell := range o.Len() {
		// Step across the cell, in strides on which the mean outweighs the other terms.
		noise := 2 * o.uncertainty(cell)
		for t, stride := 0.0, 1.0; t < 1; {
			stride = min(stride, 1-t)
			legendre.Restrict(part, o.Row(cell), t, stride, scratch)
			switch swing := legendre.SumAbs(part[1:]); {
			case math.Abs(part[0])-swing > noise:
				t, stride = t+stride, 2*stride
			case swing > noise/2 && stride > eps:
				stride /= 2
			case t == 0:
				return o.Mesh().Break(cell), true
			default:
				left, width := o.Mesh().Break(cell), o.Mesh().Width(cell)
				return roundest(max(left, left+width*(t-16*stride)), left+width*min(1, t+16*stride)), true
			}
		}
	}
	return 0, false
}
