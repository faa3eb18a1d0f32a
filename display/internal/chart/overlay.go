package chart

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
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
		y.Hi = y.Lo // the function is constant up to rounding
	}
	return x, y
}

// Overlay draws f in the data area of someone else's plot.
func Overlay(area draw.Canvas, p *plot.Plot, f ppoly.Poly, style draw.LineStyle) {
	x, y := foreignAxis(p.X), foreignAxis(p.Y)
	columns := max(int(area.Size().X.Dots(columnsPerInch)), 1)
	c := newCurve(traceOn(f, x, columns, x.transform != nil || y.transform != nil), x, y)
	own := pen{area, x, y, style}
	own.lines(c)
	own.knots(c)
	own.ends(c)
}

// Margins asks a plot for room for the dots on the edges of its data area.
func Margins() []plot.GlyphBox {
	dot := vg.Rectangle{Min: vg.Point{X: -endRadius, Y: -endRadius}, Max: vg.Point{X: endRadius, Y: endRadius}}
	return []plot.GlyphBox{{X: 0, Y: 0, Rectangle: dot}, {X: 1, Y: 1, Rectangle: dot}}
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
	// A scale may be undefined outside the axis's range, so it is called only inside.
	own.transform = func(v float64) float64 {
		const wellBelow = -0.05 // off the plot; linear extrapolation would put zero on the edge of a logarithmic axis
		switch {
		case v < a.Min-1e-6*math.Abs(a.Min):
			return wellBelow
		case v < a.Min || v > a.Max:
			return own.Range.unit(v)
		case own.reversed:
			return 1 - a.Norm(v)
		}
		return a.Norm(v)
	}
	return own
}
