package display_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// solidLines returns the curve's lines at full width, in shares of the data area.
func solidLines(p *plot.Plot, curve *display.Curve) (lines [][]vg.Point) {
	const side = 400
	var record recorder.Canvas
	curve.Plot(draw.NewCanvas(&record, side, side), p)
	var width vg.Length
	for _, action := range record.Actions {
		switch a := action.(type) {
		case *recorder.SetLineWidth:
			width = a.Width
		case *recorder.Stroke:
			if width == curve.Width {
				var line []vg.Point
				for _, step := range a.Path {
					line = append(line, step.Pos.Scale(1.0/side))
				}
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func TestCurveFollowsEveryScale(t *testing.T) {
	scales := []plot.Normalizer{
		plot.LinearScale{}, plot.LogScale{},
		plot.InvertedScale{Normalizer: plot.LinearScale{}}, plot.InvertedScale{Normalizer: plot.LogScale{}},
	}
	identity := ppoly.Must(ppoly.FromBreaks([]float64{-5, 2000}, [][]float64{{-5, 2005}}))
	for _, xScale := range scales {
		for _, yScale := range scales {
			p := plot.New()
			p.X.Min, p.X.Max, p.X.Scale = 1, 1000, xScale
			p.Y.Min, p.Y.Max, p.Y.Scale = 0.5, 2000, yScale
			line := slices.Concat(solidLines(p, display.NewCurve(identity))...)
			for x := 1.1; x < 1000; x *= 1.3 {
				want, nearest := vg.Point{X: vg.Length(p.X.Norm(x)), Y: vg.Length(p.Y.Norm(x))}, math.Inf(1)
				for i := 1; i < len(line); i++ {
					along, offset := line[i].Sub(line[i-1]), want.Sub(line[i-1])
					offset = offset.Sub(along.Scale(min(max(offset.Dot(along)/along.Dot(along), 0), 1)))
					nearest = min(nearest, math.Hypot(float64(offset.X), float64(offset.Y)))
				}
				if !(nearest < 0.002) {
					t.Fatalf("%#v by %#v: the line passes %v from x = %v", xScale, yScale, nearest, x)
				}
			}
		}
	}
}

func TestCurveKeepsASpikeAndBreaksAtAJump(t *testing.T) {
	f := ppoly.Box(1, 2).Add(ppoly.Box(2, 3).MulScalar(2)).Upscale(15).Add(ppoly.BSpline(2).Stretch(0x1p-15).Shift(1.5).MulScalar(8))
	p, curve := plot.New(), display.NewCurve(f)
	p.Add(curve, display.NewCurve(ppoly.Poly{}))
	p.Legend.Add("f", curve)
	if p.X.Min != 1 || p.X.Max != 3 || math.Abs(p.Y.Min-1) > 1e-12 || math.Abs(p.Y.Max-9) > 1e-12 {
		t.Errorf("ranges [%v, %v] by [%v, %v], want [1, 3] by [1, 9]", p.X.Min, p.X.Max, p.Y.Min, p.Y.Max)
	}
	lines := solidLines(p, curve)
	if len(lines) != 2 || lines[1][0].X != 0.5 {
		t.Fatalf("lines %v, want two that part in the middle", lines)
	}
	if !slices.ContainsFunc(lines[0], func(at vg.Point) bool { return at.Y > 0.999 }) {
		t.Errorf("the spike is missing from %v", lines[0])
	}
}
