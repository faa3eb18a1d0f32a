package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// DefaultStyle is that of a chart's first curve.
func DefaultStyle() draw.LineStyle { return lineStyle(0) }

// Extent returns the bounds of f and the range of its values. With no cells, each is from +Inf to −Inf.
func Extent(f ppoly.Poly) (x, y Range) {
	if f.Len() == 0 {
		return noValues, noValues
	}
	const columns = 1024
	x.Lo, x.Hi = f.Bounds()
	if y = newTrace(f, x, columns).values(); y.Hi-y.Lo <= 1e-13*math.Abs(y.Lo) {
		y.Hi = y.Lo // a constant's rounding is not worth an axis
	}
	return x, y
}

// Overlay draws f in the data area of someone else's plot.
func Overlay(area draw.Canvas, p *plot.Plot, f ppoly.Poly, style draw.LineStyle) {
	x, y := foreignAxis(p.X), foreignAxis(p.Y)
	columns := max(int(area.Size().X.Dots(columnsPerInch)), 1)
	c := newCurve(traceOn(f, x, columns, x.bend != nil || y.bend != nil), x, y)
	own := pen{area, x, y, style}
	own.lines(c)
	own.knots(c)
	own.ends(c)
}

func foreignAxis(a plot.Axis) axis {
	own := axis{Range: Range{a.Min, a.Max}, reversed: a.Norm(a.Min) > a.Norm(a.Max)}
	scale := a.Scale
	if inverted, ok := scale.(plot.InvertedScale); ok {
		scale = inverted.Normalizer
	}
	if _, straight := scale.(plot.LinearScale); straight {
		return own
	}
	own.bend = func(v float64) float64 {
		const outside = 0.05 // a scale need not be defined beyond the axis
		switch {
		case v < a.Min:
			return -outside
		case v > a.Max:
			return 1 + outside
		case own.reversed:
			return 1 - a.Norm(v)
		}
		return a.Norm(v)
	}
	return own
}
