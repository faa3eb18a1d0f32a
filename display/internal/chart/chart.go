// Package chart draws piecewise polynomials on gonum/plot's axes.
package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// columnsPerInch is the resolution of a trace: a column is under a third of a line's width.
const columnsPerInch = 160

var (
	ink       = color.Gray{Y: 30}
	gridStyle = draw.LineStyle{Color: color.Gray{Y: 230}, Width: 0.5}
)

// A Series is a function with its label, which may be empty.
type Series struct {
	Label string
	F     ppoly.Poly
}

// A Spec says what to draw.
type Spec struct {
	Series                []Series
	Samples               []Samples
	Title, XLabel, YLabel string
	X, Y                  Range
}

// Labelled returns the series, numbered if none has a label and colour can tell them apart.
func (s Spec) Labelled() []Series {
	if len(s.Series) < 2 || len(s.Series) > len(palette) ||
		slices.ContainsFunc(s.Series, func(s Series) bool { return s.Label != "" }) {
		return s.Series
	}
	series := slices.Clone(s.Series)
	for i := range series {
		series[i].Label = "f" + strconv.Itoa(i+1)
	}
	return series
}

// A Chart holds the traced curves, so that drawing it again reads no coefficients.
type Chart struct {
	spec   Spec
	x, y   axis
	curves []curve
	clouds []cloud
}

// New traces the functions finely enough for a picture of the given width.
func New(spec Spec, width vg.Length) *Chart {
	c := &Chart{spec: spec, x: axis{Range: spec.X}, y: axis{Range: spec.Y}}
	if spec.X == (Range{}) {
		c.x = axis{Range: spec.extent(), margin: 0.04}
	}
	traces := make([]*trace, len(spec.Series))
	values := noValues
	for i, s := range spec.Series {
		traces[i] = newTrace(s.F, c.x.Range, int(width.Dots(columnsPerInch)))
		values = values.union(traces[i].values())
	}
	if spec.Y == (Range{}) {
		for _, s := range spec.Samples {
			values = values.union(s.values(c.x.Range))
		}
		c.y = axis{Range: fitValues(values), margin: 0.06}
	}
	for _, s := range spec.Samples {
		c.clouds = append(c.clouds, newCloud(s, c.x, c.y))
	}
	knots := 0
	for i, t := range traces {
		c.curves = append(c.curves, newCurve(t, c.x, c.y))
		knots += len(c.curves[i].knots)
	}
	if knots > maxKnotsInAll {
		for i := range c.curves {
			c.curves[i].knots = nil
		}
	}
	return c
}

// extent covers the supports and the samples.
func (s Spec) extent() Range {
	r := noValues
	for _, set := range s.Samples {
		for _, x := range set.X {
			r = r.with(x)
		}
	}
	for _, s := range s.Series {
		if s.F.Len() > 0 {
			lo, hi := s.F.Bounds()
			r = r.with(lo).with(hi)
		}
	}
	if r == noValues {
		return Range{0, 1}
	}
	if r.Lo == r.Hi { // samples in one place
		reach := max(math.Abs(r.Lo)/2, 1)
		return Range{clampToFinite(r.Lo - reach), clampToFinite(r.Hi + reach)}
	}
	return r
}

// fitValues returns the vertical range for values in r. It includes zero if that at most doubles the range, or if the
// values differ only by rounding.
func fitValues(r Range) Range {
	if r == noValues || r == (Range{}) {
		return Range{-1, 1}
	}
	halfSpan, fromZero := r.Hi/2-r.Lo/2, min(math.Abs(r.Lo), math.Abs(r.Hi))
	if fromZero/2 <= halfSpan || halfSpan <= 1e-13*fromZero {
		return r.with(0)
	}
	return r
}

func textStyle(size vg.Length, align text.XAlignment) text.Style {
	return text.Style{
		Color:   ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		XAlign:  align,
		YAlign:  draw.YTop,
		Handler: text.Plain{Fonts: font.DefaultCache}, // never the user's default, which may parse LaTeX
	}
}

// Draw fills the page with the title, the legend, the axes and the curves.
func (c *Chart) Draw(page draw.Canvas) {
	const margin = 9
	page = draw.Crop(page, margin, -margin, margin, -margin)

	titleStyle := textStyle(11, draw.XCenter)
	for _, line := range wrap(c.spec.Title, titleStyle, page.Size().X) {
		page.FillText(titleStyle, vg.Point{X: page.Center().X, Y: page.Max.Y + 3}, line)
		page.Max.Y -= 15
	}
	key := newLegend(c.spec.Labelled(), vg.Point{X: page.Size().X, Y: page.Size().Y / 3}, c.spec.Samples...)
	key.draw(page)
	if len(key) > 0 {
		page.Max.Y -= key.height() + 4
	}

	p := plot.New()
	p.BackgroundColor = nil
	xTicks := setAxis(&p.X, c.x, page.Size().X, 70, c.spec.XLabel, "x")
	yTicks := setAxis(&p.Y, c.y, page.Size().Y, 42, c.spec.YLabel, "y")
	area := p.DataCanvas(page)
	for _, t := range xTicks {
		x := area.X(p.X.Norm(t.Value))
		area.StrokeLine2(gridStyle, x, area.Min.Y, x, area.Max.Y)
	}
	for _, t := range yTicks {
		y := area.Y(p.Y.Norm(t.Value))
		area.StrokeLine2(gridStyle, area.Min.X, y, area.Max.X, y)
	}
	p.Draw(page)

	for i, cloud := range c.clouds {
		cloud.draw(area, sampleColor(i, len(c.clouds)))
	}
	for _, layer := range []func(pen, curve){pen.lines, pen.knots, pen.ends} {
		for i, curve := range c.curves {
			layer(pen{area, c.x, c.y, lineStyle(i)}, curve)
		}
	}
}

// setAxis styles one of gonum's axes, which runs in unit coordinates and carries our tick labels.
func setAxis(dst *plot.Axis, a axis, length, spacing vg.Length, label, name string) []plot.Tick {
	restyle := func(style *text.Style, size vg.Length) {
		own := textStyle(size, style.XAlign)
		own.YAlign = style.YAlign
		*style = own
	}
	restyle(&dst.Label.TextStyle, 10)
	restyle(&dst.Tick.Label, 9)
	ticks, label := a.ticks(max(float64(length/spacing), 3), shorten(label, dst.Label.TextStyle, length), name)
	dst.Min, dst.Max = -a.margin, 1+a.margin
	dst.Label.Text, dst.Label.Padding = label, 3
	dst.Tick.Marker, dst.Tick.Length = plot.ConstantTicks(ticks), 3.5
	dst.Color, dst.Tick.Color, dst.Padding = ink, ink, -dst.Width/2 // so that the axes meet
	return ticks
}
