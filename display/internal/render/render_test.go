package render

import (
	"image"
	"image/color"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
	"gonum.org/v1/plot/vg/vgimg"
)

var face = font.DefaultCache.Lookup(plot.DefaultFont, 60)

func TestOutlinesMatchTheFontRasteriser(t *testing.T) {
	write := func(wrap func(vg.Canvas) vg.Canvas) image.Image {
		c := vgimg.New(200, 100)
		wrap(c).FillString(face, vg.Point{X: 10, Y: 30}, "φ ≤ ψ")
		return c.Image()
	}
	want := write(func(c vg.Canvas) vg.Canvas { return c })
	got := write(func(c vg.Canvas) vg.Canvas { return outlining{c} })
	dark := func(img image.Image, x, y int) bool {
		return color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y < 128
	}
	inked, differing := 0, 0
	for y := range want.Bounds().Dy() {
		for x := range want.Bounds().Dx() {
			if dark(want, x, y) {
				inked++
			}
			if dark(want, x, y) != dark(got, x, y) {
				differing++
			}
		}
	}
	if differing >= inked/4 {
		t.Errorf("%d pixels differ, of %d inked", differing, inked)
	}
}

func TestOnlyASCIIReachesThePDFAsText(t *testing.T) {
	for label, want := range map[string]bool{"time (s)": true, "time (µs)": false} {
		var c recorder.Canvas
		outlining{&c}.FillString(face, vg.Point{}, label)
		if _, isText := c.Actions[0].(*recorder.FillString); isText != want {
			t.Errorf("%q is written as text: %v, want %v", label, isText, want)
		}
	}
}
