package multi

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func (a *Axis) length() float64 { return a.Mesh.Hi - a.Mesh.Lo }

// Derivative returns the partial derivative inside each cell.
func (f *Func) Derivative(op string, axis int) Func {
	a, axes, bands := f.Axis(op, axis), slices.Clone(f.axes), make([]*engine.Band, len(f.axes))
	axes[axis], bands[axis] = a.derivative()
	// Differences magnify the coefficients' rounding too, which would otherwise pass for roots and peaks of a flat derivative.
	size := max(f.error, 0x1p-51*f.peak(op))
	return f.mapped(op, axes, bands).WithInherited(inherited.InCell(size, a.Width-1, a.length()/float64(a.Mesh.N))[1])
}

// Antiderivative returns the integral along an axis from its lower end.
func (f *Func) Antiderivative(op string, axis int) Func {
	g := f.along(op, axis, func(lines *core.Func) core.Func { return lines.Antiderivative(op) })
	return g.WithInherited(f.error * f.axes[axis].length())
}

// IntegrateOut returns the integral over one variable.
func (f *Func) IntegrateOut(op string, axis int) Func {
	a := f.Axis(op, axis)
	exact := f.WithInherited(0)
	g := exact.without(op, axis, a.integral(a.Mesh.Lo, a.Mesh.Hi))
	return g.WithInherited(max(g.error, f.error*a.length()))
}

// Integral returns the integral over a box, by the rules of core.Func.Integrals.
func (f *Func) Integral(op string, lo, hi []float64) float64 {
	f.checkCount(op, len(lo), "lower limits")
	f.checkCount(op, len(hi), "upper limits")
	bands := make([]*engine.Band, len(f.axes))
	for a := range bands {
		if math.IsNaN(lo[a]) || math.IsNaN(hi[a]) {
			panic(fault.New(op, fault.Invalid, "the limits on axis %d are %v and %v", a, lo[a], hi[a]))
		}
		onAxis(op, a, func() { f.axes[a].standIn().CheckLimits(op, lo[a], hi[a]) })
		bands[a] = f.axes[a].integral(lo[a], hi[a])
	}
	return finite.Result(op, f.array().mapped(op, bands).Host(op)[0])
}

// onAxis adds the axis' number to the error with which a rule of one variable panics.
func onAxis(op string, axis int, rule func()) {
	if err := fault.Catch(rule); err != nil {
		panic(fault.Within(op, "axis", axis, err))
	}
}

// Dot returns ∫ f·q.
func (f *Func) Dot(op string, q *Func) float64 {
	f.checkPartner(op, q)
	if q.data.Size() < f.data.Size() {
		f, q = q, f
	}
	bands := make([]*engine.Band, len(f.axes))
	for a := range bands {
		common := core.CommonMesh(op, &f.axes[a].Mesh, &q.axes[a].Mesh, mesh.Overlap, mesh.Leeway{Inside: true})
		if common.N == 0 {
			return 0
		}
		bands[a] = f.axes[a].gram(&q.axes[a], &common)
	}
	products := q.mapped(op, f.axes, bands)
	return f.flat(op).Dots(op, products.flat(op))[0]
}

// Norm returns the L2 norm, even where its square is too large or too small for float64.
func (f *Func) Norm(op string) float64 {
	f.CheckMade(op)
	g, scale := *f, 1.0
	if _, exponent := math.Frexp(f.peak(op)); exponent < -200 || exponent > 200 {
		scale = math.Ldexp(1, -min(max(exponent, -1000), 1000))
		g = f.Times(op, scale)
	}
	return finite.Result(op, math.Sqrt(max(g.Dot(op, &g), 0))/scale)
}

// Restrict returns f on the part of an axis that lies in [lo, hi], and zero elsewhere on that axis.
func (f *Func) Restrict(op string, axis int, lo, hi float64) Func {
	a := f.Axis(op, axis)
	if !(lo <= hi) {
		panic(fault.New(op, fault.Invalid, "[%v, %v] is not an interval", lo, hi))
	}
	m, err := a.Mesh.Clip(lo, hi)
	if fault.Check(op, err); m.N == 0 {
		return f.zero(op)
	}
	axes := slices.Clone(f.axes)
	if axes[axis].Outside = engine.Zero; !sameCells(&m, &a.Mesh) {
		axes[axis] = Axis{Mesh: m, Width: a.Width, Continuity: a.Continuity}
	}
	return f.on(op, axes)
}

// Moved returns f after a shift or a stretch along an axis, which move applies to a function of one variable.
// Where that only changes the breakpoints, the coefficients are shared.
func (f *Func) Moved(op string, axis int, reverses bool, move func(*core.Func) core.Func) Func {
	a := f.Axis(op, axis)
	image := move(new(core.Zero(op, a.Mesh, 0).WithOutside(a.Outside)))
	if reverses || image.Len() != a.Mesh.N || a.Basis == engine.Cardinal && !IsEven(image.Mesh()) {
		return f.along(op, axis, move)
	}
	g := *f
	g.axes = slices.Clone(f.axes)
	if g.axes[axis].Mesh, g.axes[axis].Outside = *image.Mesh(), image.Outside(); a.Basis == engine.Splines {
		g.axes[axis] = SplineAxis(*image.Mesh(), a.Width-1, a.Basis, image.Outside())
	}
	return g
}
