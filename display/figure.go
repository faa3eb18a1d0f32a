package display

import (
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/piecewisepoly/piecewise/display/internal/chart"
	"github.com/piecewisepoly/piecewise/display/internal/render"
	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	defaultWidth  = 6.4 * vg.Inch
	defaultHeight = 3.4 * vg.Inch

	minInches, maxInches = 2, 20
)

// A Figure is a plot of functions, to pass to [Show] or to save. Its methods change it and return it, so calls chain.
// Titles and labels are plain text, never markup.
//
// Knots are dotted when few. At a jump, a filled dot is the value that the function takes and a ring is the limit
// that it does not. Where cells are narrower than a pixel, the curve covers every value that they reach.
type Figure struct {
	spec          chart.Spec
	width, height vg.Length
}

// Plot returns a figure of the functions, over all their supports.
func Plot(fs ...ppoly.Poly) *Figure {
	fig := new(Figure)
	for _, f := range fs {
		fig.Add("", f)
	}
	return fig
}

// Add adds a function, with its label in the legend.
func (fig *Figure) Add(label string, f ppoly.Poly) *Figure {
	fig.spec.Series = append(fig.spec.Series, chart.Series{Label: label, F: f})
	return fig
}

// Samples adds the points (x[i], y[i]), which are copied, behind the curves. The label may be empty.
// Points may come in any order. Millions make a small picture, in which every outlier still shows.
// Samples panics if the lengths differ or a value is not finite.
func (fig *Figure) Samples(label string, x, y []float64) *Figure {
	const op = "Figure.Samples"
	if len(x) != len(y) {
		panic(fault.New(op, fault.Invalid, "%d values of x and %d of y", len(x), len(y)))
	}
	for i := range x {
		if !finite.All(x[i], y[i]) {
			panic(fault.New(op, fault.Invalid, "sample %d is (%v, %v), which is not finite", i, x[i], y[i]))
		}
	}
	fig.spec.Samples = append(fig.spec.Samples, chart.Samples{Label: label, X: slices.Clone(x), Y: slices.Clone(y)})
	return fig
}

// Labels names the functions in order. An empty label leaves a function out of the legend.
// With no labels at all, two to ten functions are named f1, f2 and so on.
// Labels panics if there are more labels than functions.
func (fig *Figure) Labels(labels ...string) *Figure {
	if len(labels) > len(fig.spec.Series) {
		panic(fault.New("Figure.Labels", fault.Invalid, "%d labels for %d functions", len(labels), len(fig.spec.Series)))
	}
	for i, label := range labels {
		fig.spec.Series[i].Label = label
	}
	return fig
}

// Title sets the title.
func (fig *Figure) Title(title string) *Figure {
	fig.spec.Title = title
	return fig
}

// XLabel names the horizontal axis.
func (fig *Figure) XLabel(label string) *Figure {
	fig.spec.XLabel = label
	return fig
}

// YLabel names the vertical axis.
func (fig *Figure) YLabel(label string) *Figure {
	fig.spec.YLabel = label
	return fig
}

// XRange shows x from lo to hi. It panics unless they are finite and lo < hi.
func (fig *Figure) XRange(lo, hi float64) *Figure {
	fig.spec.X = checkedRange("Figure.XRange", lo, hi)
	return fig
}

// YRange shows y from lo to hi. It panics unless they are finite and lo < hi.
func (fig *Figure) YRange(lo, hi float64) *Figure {
	fig.spec.Y = checkedRange("Figure.YRange", lo, hi)
	return fig
}

func checkedRange(op string, lo, hi float64) chart.Range {
	if lo < hi && finite.All(lo, hi) {
		return chart.Range{Lo: lo, Hi: hi}
	}
	panic(fault.New(op, fault.Invalid, "the range from %v to %v must be finite and increasing", lo, hi))
}

// Size sets the size in inches, by default 6.4 by 3.4. Text and lines keep their size in points.
// It panics unless both lie between 2 and 20.
func (fig *Figure) Size(width, height float64) *Figure {
	if min(width, height) >= minInches && max(width, height) <= maxInches {
		fig.width, fig.height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
		return fig
	}
	panic(fault.New("Figure.Size", fault.Invalid, "%v by %v: each side must be from %d to %d inches",
		width, height, minInches, maxInches))
}

// Save writes the figure in the format that path ends in: .png (at 300 dots an inch), .svg or .pdf.
// If it fails, a file that was there is left whole.
func (fig *Figure) Save(path string) error {
	var write func(render.Picture, io.Writer) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		write = func(p render.Picture, w io.Writer) error { return p.PNG(w, 300, png.DefaultCompression) }
	case ".svg":
		write = render.Picture.SVG
	case ".pdf":
		write = render.Picture.PDF
	default:
		return fault.New("Figure.Save", fault.Invalid, "%q must end in .png, .svg or .pdf", path)
	}
	picture := fig.picture()
	return atomicfile.Write(path, func(w io.Writer) error { return write(picture, w) })
}

// String returns the figure's text form: its title, and a line on each function and each set of samples.
func (fig *Figure) String() string {
	lines := []string{"Plot"}
	if fig.spec.Title != "" {
		lines[0] += ": " + fig.spec.Title
	}
	series := fig.spec.Labelled()
	for _, i := range headAndTail(len(series), maxRows) {
		switch {
		case i == elided:
			lines = append(lines, "  ⋮")
		case series[i].Label == "":
			lines = append(lines, "  "+summary(series[i].F))
		default:
			lines = append(lines, fmt.Sprintf("  %s: %s", series[i].Label, summary(series[i].F)))
		}
	}
	for _, s := range fig.spec.Samples {
		lines = append(lines, "  "+strings.TrimPrefix(s.Label+": ", ": ")+count(len(s.X), "sample"))
	}
	return strings.Join(lines, "\n")
}

func (fig *Figure) picture() render.Picture {
	width, height := fig.width, fig.height
	if width == 0 {
		width, height = defaultWidth, defaultHeight
	}
	return render.Picture{Width: width, Height: height, Draw: chart.New(fig.spec, width).Draw}
}

func (fig *Figure) message() pipe.Message { return pictureMessage(fig.picture(), fig.String()) }
