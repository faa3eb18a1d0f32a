package dist_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func TestSmallSumsAreExact(t *testing.T) {
	ten := unit.SumOf(10)
	near(t, "PDF(5)", ten.PDF(5), 15619.0/36288, 1e-15)
	near(t, "CDF(4)", ten.CDF(4), 252023.0/1814400, 2e-15)
	if f := ten.Density(); f.Len() != 10 || f.Degree() != 9 || ten.ErrorEstimate() != 0 || ten.CutMass() != 0 {
		t.Errorf("%d cells of degree %d, error %g, cut %g", f.Len(), f.Degree(), ten.ErrorEstimate(), ten.CutMass())
	}
	near(t, "30 boxes at 15", unit.SumOf(30).PDF(15), 0.25104851499056563, 1e-13)

	unequal := unit.Add(dist.Uniform(0, 0x1p-30))
	near(t, "unequal widths", unequal.PDF(0.5), 1, 1e-15)
	near(t, "their ramp", unequal.Survival(1), 0x1p-31, 1e-14)
	near(t, "a difference", unit.Sub(dist.Uniform(0, 2)).CDF(0), 0.75, 1e-15)
}

// checkUniformSum compares both tails and the middle with exact rationals. The sum has been scaled by step.
func checkUniformSum(t *testing.T, d dist.Dist, widths []int, step float64) {
	t.Helper()
	cdf, pdf := uniformSum(widths, 0), uniformSum(widths, 1)
	_, hi := d.Bounds()
	for _, p := range []float64{1e-15, 1e-12, 1e-6, 0.01, 0.4} {
		tolerance := 1e-7 * max(1, 1e-12/p)
		x := float64(float32(d.Quantile(p))) // few digits keep the rationals short
		want := cdf(x / step)
		near(t, "the quantile's probability", want, p, 1e-3)
		near(t, fmt.Sprintf("CDF(%v)", x), d.CDF(x), want, tolerance)
		near(t, fmt.Sprintf("Survival(%v)", hi-x), d.Survival(hi-x), want, tolerance)
		near(t, fmt.Sprintf("PDF(%v)", x), d.PDF(x), pdf(x/step)/step, 10*tolerance)
		within(t, "CDF, by its own estimate", d.CDF(x), want, d.ErrorEstimate()+2e-15)
	}
	if d.ErrorEstimate() > 1e-10 {
		t.Errorf("the error estimate is %g", d.ErrorEstimate())
	}
}

func TestIrwinHall(t *testing.T) {
	for _, n := range []int{2, 3, 5, 8, 13, 24, 25, 40, 100, 1000} {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			d := unit.SumOf(n)
			checkUniformSum(t, d, ones(n), 1)
			near(t, "Mean", d.Mean(), float64(n)/2, 1e-14)
			near(t, "Variance", d.Variance(), float64(n)/12, 1e-12)
			near(t, "ExKurtosis", d.ExKurtosis(), -1.2/float64(n), 1e-8)
			if d.Quantile(0) != 0 || d.Quantile(1) != float64(n) || d.Density().Degree() > 23 {
				t.Errorf("%v, of degree %d", d, d.Density().Degree())
			}
		})
	}
}

func TestThousandUniformsOneByOne(t *testing.T) {
	sum := unit
	for range 999 {
		sum = sum.Add(unit)
	}
	checkUniformSum(t, sum, ones(1000), 1)
}

func TestStackUpStaysSmall(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for name, width := range map[string]func(i int) int{
		"alike":  func(int) int { return 20 + random.IntN(200) },
		"spread": func(i int) int { return 1 + int(2000*math.Pow(0.71, float64(i))) },
	} {
		t.Run(name, func(t *testing.T) {
			var widths []int
			var terms []dist.Dist
			for i := range 30 {
				widths = append(widths, width(i))
				terms = append(terms, dist.Uniform(0, float64(widths[i])/1024))
			}
			d := dist.Sum(terms...)
			checkUniformSum(t, d, widths, 1.0/1024)
			if cells := d.Density().Len(); cells > 100 {
				t.Errorf("%d cells", cells)
			}
		})
	}
}

func TestCumulantsAdd(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	third := func(d dist.Dist) float64 { return d.Moment(3, d.Mean()) }
	sum, mean, variance, skew := unit, 0.5, 1.0/12, 0.0
	for i := range 30 {
		w := math.Pow(10, -3*random.Float64())
		term := []dist.Dist{dist.Uniform(5, 5+w), dist.Triangular(0, w/7, w), dist.Normal(-2, w/3)}[i%3]
		sum, mean, variance, skew = sum.Sub(term), mean-term.Mean(), variance+term.Variance(), skew-third(term)
	}
	near(t, "Mean", sum.Mean(), mean, 1e-14)
	near(t, "Variance", sum.Variance(), variance, 1e-11)
	within(t, "third moment", third(sum), skew, 1e-12)
	if cells := sum.Density().Len(); cells > 100 {
		t.Errorf("%d cells", cells)
	}
}

func TestSumsOfKnownLaws(t *testing.T) {
	chi := from(distuv.ChiSquared{K: 1})
	for name, c := range map[string]struct {
		got  dist.Dist
		want law
	}{
		"normals":      {dist.Normal(1, 3).Sub(dist.Normal(5, 4)), normalLaw{distuv.Normal{Mu: -4, Sigma: 5}}},
		"many normals": {dist.Normal(0, 1).SumOf(100), normalLaw{distuv.Normal{Sigma: 10}}},
		"exponentials": {from(distuv.Exponential{Rate: 2}).SumOf(7), distuv.Gamma{Alpha: 7, Beta: 2}},
		"poles":        {chi.Add(chi), distuv.Gamma{Alpha: 1, Beta: 0.5}},
	} {
		t.Run(name, func(t *testing.T) { checkLaw(t, c.got, c.want) })
	}
}

func TestNarrowPeaksSurviveASum(t *testing.T) {
	mix := dist.Mixture([]float64{0.999, 0.001}, []dist.Dist{dist.Normal(0, 1), dist.Normal(2, 1e-6)})
	sum := mix.Add(mix)
	for _, x := range []float64{-3, 3.9, 4 - 1e-6, 4, 4 + 2e-6, 7} {
		want := 0.999*0.999*normalCDF(x/math.Sqrt2) + 2*0.999e-3*normalCDF((x-2)/math.Hypot(1, 1e-6)) + 1e-6*normalCDF((x-4)/(1e-6*math.Sqrt2))
		within(t, fmt.Sprintf("CDF(%v)", x), sum.CDF(x), want, 1e-11)
	}
}

// histogramSumCDF returns the CDF of the sum of two histograms, as a sum of positive terms over the pairs of bins.
func histogramSumCDF(edgesA, countsA, edgesB, countsB []float64) func(float64) float64 {
	return func(x float64) (below float64) {
		for i, m := range countsA {
			row := 0.0
			for j, n := range countsB {
				w, v := edgesA[i+1]-edgesA[i], edgesB[j+1]-edgesB[j]
				w, v = min(w, v), max(w, v)
				switch s := x - edgesA[i] - edgesB[j]; {
				case s >= w+v:
					row += n
				case s > v:
					row += n * (1 - (w+v-s)*(w+v-s)/(2*w*v))
				case s > w:
					row += n * (s - w/2) / v
				case s > 0:
					row += n * s * s / (2 * w * v)
				}
			}
			below += m * row
		}
		return below / floats.Sum(countsA) / floats.Sum(countsB)
	}
}

func TestSumsOfUnrelatedHistogramsAreExact(t *testing.T) {
	for name, c := range map[string]struct {
		bins   int
		scale  float64
		reform func(i int, edges, counts []float64)
	}{
		"rough": {300, 1, func(int, []float64, []float64) {}},
		"tiny":  {40, 1e-120, func(int, []float64, []float64) {}},
		"huge":  {40, 1e120, func(int, []float64, []float64) {}},
		"bell":  {100, 1, func(i int, _, counts []float64) { counts[i] *= math.Exp(-float64((i - 50) * (i - 50) / 25)) }},
		"gaps": {100, 1, func(i int, _, counts []float64) {
			if i > 10 && i < 90 {
				counts[i] = 0
			}
		}},
		"spikes": {40, 1, func(i int, edges, _ []float64) {
			if i%8 == 4 {
				edges[i] = edges[i-1] + 1e-7
			}
		}},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var edges, counts, mirrorEdges, mirrorCounts [2][]float64
		var terms [2]dist.Dist
		for k := range terms {
			_, edges[k], counts[k] = roughHistogram(random, c.bins)
			for i := range c.bins {
				c.reform(i, edges[k], counts[k])
			}
			terms[k] = ppoly.Must(dist.FromHistogram(edges[k], counts[k])).Scale(c.scale)
			mirrorEdges[k], mirrorCounts[k] = floats.ScaleTo(make([]float64, c.bins+1), -1, edges[k]), slices.Clone(counts[k])
			slices.Reverse(mirrorEdges[k])
			slices.Reverse(mirrorCounts[k])
		}
		sum := terms[0].Add(terms[1])
		below, above := histogramSumCDF(edges[0], counts[0], edges[1], counts[1]), histogramSumCDF(mirrorEdges[0], mirrorCounts[0], mirrorEdges[1], mirrorCounts[1])
		for _, p := range []float64{1e-60, 1e-20, 1e-9, 1e-3, 0.1, 0.3, 0.5} {
			if x := sum.Quantile(p); p > 1e-8 || name == "bell" {
				near(t, fmt.Sprint(name, ": CDF at ", p), sum.CDF(x), below(x/c.scale), 1e-11)
				x = sum.InverseSurvival(p)
				near(t, fmt.Sprint(name, ": Survival at ", p), sum.Survival(x), above(-x/c.scale), 1e-11)
			}
		}
		near(t, name+": variance", sum.StdDev(), math.Hypot(terms[0].StdDev(), terms[1].StdDev()), 1e-13)
		within(t, name+": the estimate", sum.ErrorEstimate(), 0, 1e-13)
		if name == "gaps" {
			within(t, "the density in a gap", sum.PDF(edges[0][45]), 0, 0)
		}
	}
}

// Work that would be slow on all the cells of such a sum is done on a fit, and must say what that cost.
func TestWorkOnALargeExactSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, edgesA, countsA := roughHistogram(random, 400)
	b, edgesB, countsB := roughHistogram(random, 400)
	sum, cdf := a.Add(b), histogramSumCDF(edgesA, countsA, edgesB, countsB)
	near(t, "Expect", sum.Expect(func(x float64) float64 { return x * x }), sum.Moment(2, 0), 1e-13)
	checkCDF(t, "Map", sum.Map(math.Sqrt), func(y float64) float64 { return cdf(y * y) }, 1e-7)
	checkCDF(t, "Maximum", sum.Maximum(sum), func(x float64) float64 { return math.Pow(cdf(x), 2) }, 1e-7)
	smooth := sum.Add(dist.Normal(0, 20))
	within(t, "Add", smooth.CDF(200), sum.Expect(func(x float64) float64 { return normalCDF((200 - x) / 20) }), min(smooth.ErrorEstimate(), 1e-9))
}

// Bins of very unequal widths make a sum that a fit follows less closely. It must still be condensed, since a sum over all
// its cells would run out of budget at once.
func TestSumWithARoughExactSum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, _, _ := roughHistogram(random, 300)
	b, _, _ := roughHistogram(random, 300)
	sum := a.Add(b)
	smooth := sum.Add(normal)
	within(t, "its estimate", smooth.ErrorEstimate(), 0, 1e-6)
	within(t, "CDF", smooth.CDF(150), sum.Expect(func(x float64) float64 { return normalCDF(150 - x) }), smooth.ErrorEstimate())
}

// The exact sum of three would have 200,000 kinks, so the fit runs out of budget and must say what that cost.
func TestRoughSumReportsItsError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	a, _, _ := roughHistogram(random, 60)
	b, _, _ := roughHistogram(random, 60)
	c, edges, counts := roughHistogram(random, 60)
	two := a.Add(b)
	sum, integral := two.Add(c), two.Density().Antiderivative()
	lo, hi := two.Bounds()
	checkCDF(t, "three histograms", sum, func(x float64) (below float64) {
		for i, n := range counts {
			from, to := x-edges[i+1], x-edges[i]
			area := max(to, hi) - max(from, hi)
			if from < hi && to > lo {
				area += integral.IntegralBetween(max(from, lo), min(to, hi))
			}
			below += n * area / (to - from)
		}
		return below / floats.Sum(counts)
	}, 1e-7)
	within(t, "its estimate", sum.ErrorEstimate(), 0, 1e-5)
}

func TestSumsAtExtremeScales(t *testing.T) {
	for _, width := range []float64{1e-250, 1e-160, 1e-120, 1e120, 1e200, 1e300} {
		sum := dist.Uniform(0, width).Add(dist.Uniform(0, 2*width))
		near(t, fmt.Sprint("the CDF at width ", width), sum.CDF(width/2), 1.0/16, 1e-13)
	}
}

// Histograms whose bins have a common width, to the rounding of their edges, have an exact sum of about their own size.
func TestSumsOfEvenHistograms(t *testing.T) {
	const bins = 1500
	for _, c := range []struct{ a, b, start, cells float64 }{{1, 1, 0, 2}, {0.1, 0.1, 0, 2}, {0.2, 0.3, 0, 5}, {0.01, 0.01, 1000, 2}} {
		random := rand.New(rand.NewPCG(1, 2))
		a, b := evenHistogram(random, bins, c.start, c.a), evenHistogram(random, bins, 0, c.b)
		sum := a.Add(b)
		if cells := sum.Density().Len(); float64(cells) != c.cells*bins || sum.ErrorEstimate() > 1e-12 {
			t.Errorf("%v: %d cells, error %g", c, cells, sum.ErrorEstimate())
		}
		for _, p := range []float64{1e-9, 0.4} {
			x := sum.Quantile(p)
			near(t, fmt.Sprint(c, " at ", p), b.Expect(func(y float64) float64 { return a.CDF(x - y) }), p, 1e-7)
		}
	}
}

func TestLargeMixtures(t *testing.T) {
	const n = 400
	random := rand.New(rand.NewPCG(3, 4))
	weights, centres := make([]float64, n), normal.Sample(n, random)
	var bells, boxes []dist.Dist
	for i, x := range centres {
		weights[i], bells, boxes = 1, append(bells, dist.Normal(x, 0.3)), append(boxes, dist.Uniform(x, x+2))
	}
	mean := func(cdf func(float64) float64) func(float64) float64 {
		return func(x float64) (sum float64) {
			for _, centre := range centres {
				sum += cdf(x - centre)
			}
			return sum / n
		}
	}
	smooth := dist.Mixture(weights, bells)
	checkCDF(t, "normals", smooth, mean(func(x float64) float64 { return normalCDF(x / 0.3) }), 1e-12)
	checkCDF(t, "uniforms", dist.Mixture(weights, boxes), mean(distuv.Uniform{Max: 2}.CDF), 1e-14)
	if cells := smooth.Density().Len(); cells > 150 {
		t.Errorf("%d cells", cells)
	}
}
