package display

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/piecewisepoly/piecewise/display/internal/chart"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

// distribution is a plot of a density, with a summary.
type distribution struct{ dist.Dist }

func distributionView(d dist.Dist) view {
	if d == (dist.Dist{}) {
		return line{d}
	}
	return distribution{d}
}

func (d distribution) String() string { return d.summary().Text }

func (d distribution) message() pipe.Message {
	return withTable(densityPlot(d.Dist).message(), d.summary())
}

// Density adds a distribution's density, and a stem for each point mass. The axis covers the range that holds its mass,
// rather than its whole support. Beside a curve, stems have a scale of their own, and the tallest are labelled.
func (fig *Figure) Density(label string, d dist.Dist) *Figure {
	s := chart.Series{Label: label, F: d.Density(), Focus: focusOf(d)}
	values, probabilities := d.PointMasses()
	for i, x := range values {
		// Beside a density, a mass that is lost in the tails would only be a dot on the axis.
		if s.F.Len() == 0 || probabilities[i] > 1e-5 {
			s.Stems = append(s.Stems, chart.Stem{X: x, P: probabilities[i]})
		}
	}
	return fig.add(s)
}

// focusOf shows the tails out to probability 1e-5, but cuts heavy ones, which would squeeze the bulk into a spike.
func focusOf(d dist.Dist) chart.Range {
	// A large point mass can be the whole bulk, as no claim is for an insurer. The rest is then what to show.
	rest := 1 - d.Prob(d.Quantile(0.5))
	if rest > 0.5 || rest == 0 {
		rest = 1
	}
	lo, hi := withoutTails(d, 0.05*rest)
	spread := hi - lo
	if spread == 0 {
		spread = max(math.Abs(lo), 1) * 8
	}
	first, last := withoutTails(d, 1e-5*rest)
	lo, hi = max(first, lo-1.5*spread), min(last, hi+1.5*spread)
	// A visible point mass, such as a policy's limit, is shown however far out it lies.
	values, probabilities := d.PointMasses()
	for i, x := range values {
		if probabilities[i] > 1e-3 {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	margin := max(spread, (hi-lo)/4) / 16
	return chart.Range{Lo: lo - margin, Hi: hi + margin}
}

// withoutTails returns the range between the tails of probability p. It ends at a bound where more than that was cut.
func withoutTails(d dist.Dist, p float64) (lo, hi float64) {
	lo, hi = d.Bounds()
	_ = ppoly.Try(func() { lo = d.Quantile(p) })
	_ = ppoly.Try(func() { hi = d.InverseSurvival(p) })
	return lo, hi
}

func densityPlot(ds ...dist.Dist) *Figure {
	fig := Plot().YLabel("density")
	from, to := math.Inf(1), math.Inf(-1)
	for i, d := range ds {
		focus := fig.Density("", d).spec.Series[i].Focus
		from, to = min(from, focus.Lo), max(to, focus.Hi)
	}
	if len(ds) > 0 && !slices.ContainsFunc(fig.spec.Series, func(s chart.Series) bool { return !s.OnlyStems() }) {
		fig.YLabel("probability")
	}
	if from < to {
		clipPoles(fig.XRange(from, to), from, to)
	}
	return fig
}

// clipPoles limits the vertical range if a peak is far above every bar of a fine histogram, and would flatten the rest.
func clipPoles(fig *Figure, from, to float64) {
	const bars = 100
	width, tallest, peak := (to-from)/bars, 0.0, 0.0
	for _, s := range fig.spec.Series {
		peak = max(peak, s.F.NormMax())
		for j := range bars {
			x := from + float64(j)*width
			tallest = max(tallest, s.F.Restrict(x, x+width).Integral()/width)
		}
	}
	if tallest > 0 && peak > 4*tallest {
		fig.YRange(-0.04*tallest, tallest)
	}
}

// summary has the quartiles, the central 95%, and the range that three standard deviations span in a normal distribution.
func (d distribution) summary() Markup {
	levels := []float64{0.00135, 0.025, 0.25, 0.5, 0.75, 0.975, 0.99865}
	// All quantiles are rounded at the fifth digit of the interquartile range, but keep at least three significant
	// digits.
	spread := d.Quantile(0.75) - d.Quantile(0.25)
	if spread == 0 { // a point mass holds both quartiles
		lo, hi := withoutTails(d.Dist, levels[0])
		spread = cmp.Or(hi-lo, math.Abs(d.Quantile(0.5)), 1)
	}
	place := func(x float64) string {
		digits := math.Floor(math.Log10(math.Abs(x))) - math.Floor(math.Log10(spread)) + 5
		if math.Abs(x) < roundingNoise*spread {
			return "0"
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', int(min(max(digits, 3), 17)), 64), 64)
		return position(rounded)
	}
	// Heavy tails lack the higher moments, and so does a constant.
	caption := d.Dist.String()
	_ = ppoly.Try(func() {
		caption += "; skewness " + shape(d.Skewness())
		caption += ", excess kurtosis " + shape(d.ExKurtosis())
	})
	if cut := d.CutMass(); cut > 0 {
		caption += fmt.Sprintf("; mass cut %.2g", cut)
	}
	if estimate := d.ErrorEstimate(); estimate > 0 {
		caption += fmt.Sprintf("; estimated error %.1g", estimate)
	} else {
		caption += "; exact"
	}
	return grid{
		caption:    caption,
		rows:       1,
		columns:    len(levels),
		columnName: func(j int) string { return sixDigits(100*levels[j]) + "%" },
		row: func(int) (string, func(int) string) {
			return "quantile", func(j int) string {
				text := "cut"
				_ = ppoly.Try(func() { text = place(d.Quantile(levels[j])) })
				return text
			}
		},
	}.markup()
}

// shape writes a skewness or a kurtosis, without the residue that rounding leaves in place of zero.
func shape(x float64) string {
	if math.Abs(x) < 1e-9 {
		return "0"
	}
	return strconv.FormatFloat(x, 'g', 3, 64)
}

// densitiesPlot draws labelled distributions in one figure.
func densitiesPlot(ds map[string]dist.Dist) *Figure {
	labels := slices.Sorted(maps.Keys(ds))
	var inOrder []dist.Dist
	for _, label := range labels {
		inOrder = append(inOrder, ds[label])
	}
	return densityPlot(inOrder...).Labels(labels...)
}
