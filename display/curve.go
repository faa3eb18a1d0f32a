package display

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"github.com/piecewisepoly/piecewise/display/internal/chart"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// A Curve draws a function in a gonum plot, with jumps, knots and narrow cells as in a [Figure]:
//
//	curve := display.NewCurve(f)
//	p.Add(curve)
//	p.Legend.Add("f", curve)
type Curve struct {
	draw.LineStyle
	f ppoly.Poly
}

// NewCurve returns the curve of f, as a solid blue line.
func NewCurve(f ppoly.Poly) *Curve { return &Curve{chart.DefaultStyle(), f} }

// Plot implements [plot.Plotter], for any scale of the axes.
func (c *Curve) Plot(area draw.Canvas, p *plot.Plot) { chart.Overlay(area, p, c.f, c.LineStyle) }

// DataRange implements [plot.DataRanger], with the function's bounds and its extremes as drawn.
// A function of no cells leaves the plot's ranges alone.
func (c *Curve) DataRange() (xmin, xmax, ymin, ymax float64) {
	x, y := chart.Extent(c.f)
	return x.Lo, x.Hi, y.Lo, y.Hi
}

// GlyphBoxes implements [plot.GlyphBoxer], so that dots on the edge are not cut off.
func (c *Curve) GlyphBoxes(*plot.Plot) []plot.GlyphBox { return chart.Margins() }

// Thumbnail implements [plot.Thumbnailer].
func (c *Curve) Thumbnail(area *draw.Canvas) {
	y := area.Center().Y
	area.StrokeLine2(c.LineStyle, area.Min.X, y, area.Max.X, y)
}
