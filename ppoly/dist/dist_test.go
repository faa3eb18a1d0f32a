package dist_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

// randomDist returns the result of a random expression.
func randomDist(random *rand.Rand, depth int) dist.Dist {
	at, w := 4*random.NormFloat64(), math.Pow(10, 1-3*random.Float64())
	if depth == 0 {
		h, _, _ := roughHistogram(random, 3)
		return []dist.Dist{dist.Uniform(at, at+w), dist.Triangular(at, at+w/3, at+w), dist.Normal(at, w), h}[random.IntN(4)]
	}
	a, b := randomDist(random, depth-1), randomDist(random, random.IntN(depth))
	switch random.IntN(7) {
	case 0:
		return a.Add(b)
	case 1:
		return a.Sub(b)
	case 2:
		return a.Maximum(b.Shift(a.Mean() - b.Mean()))
	case 3:
		return a.Minimum(b)
	case 4:
		return dist.Mixture([]float64{1, w}, []dist.Dist{a, b})
	case 5:
		return a.Truncate(a.Quantile(0.2), math.Inf(1))
	}
	return a.Scale(-w).Shift(at)
}

func TestLawsOfProbability(t *testing.T) {
	for seed := range uint64(60) {
		d := randomDist(rand.New(rand.NewPCG(seed, 0)), 3)
		lo, hi := d.Bounds()
		if d.CDF(lo) != 0 || d.CDF(hi) != 1 || d.CDF(hi+1) != 1 || d.CDF(math.Inf(1)) != 1 || d.Survival(hi) != 0 || d.Survival(math.Inf(-1)) != 1 ||
			d.PDF(math.Inf(1)) != 0 || !math.IsNaN(d.CDF(math.NaN())) || !math.IsNaN(d.PDF(math.NaN())) || d.Quantile(0) != lo || d.Quantile(1) != hi {
			t.Errorf("seed %d: wrong at the bounds or beyond: %v", seed, d)
		}
		if d.ErrorEstimate() > 1e-10 {
			t.Errorf("seed %d: the error estimate is %g", seed, d.ErrorEstimate())
		}
		for i := range 200 {
			x := lo + (hi-lo)*float64(i)/199
			if p := d.CDF(x); !(p >= 0 && p <= 1 && d.PDF(x) >= 0 && math.Abs(p+d.Survival(x)-1) < 3e-16) {
				t.Fatalf("seed %d: at %v the CDF is %v, the survival %v and the PDF %v", seed, x, p, d.Survival(x), d.PDF(x))
			}
		}
		previous := lo
		for _, p := range []float64{1e-300, 1e-30, 1e-12, 0.1, 0.5 - 2e-16, 0.9, 1 - 1e-12} {
			for range 10 {
				x, kept := quantileIfKept(t, d, p)
				if !kept {
					break
				}
				if x < previous || x > hi || math.Abs(d.CDF(x)-p) > 1e-10 {
					t.Fatalf("seed %d: Quantile(%v) = %v, after %v, has the CDF %v", seed, p, x, previous, d.CDF(x))
				}
				previous, p = x, math.Nextafter(p, 1)
			}
		}
	}
}

func TestExtremesAndMixturesOfRandomOperands(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		a, b := randomDist(random, 2), randomDist(random, 1)
		b = b.Shift(a.Quantile(0.7) - b.Mean())
		greater, lesser, mix := a.Maximum(b), a.Minimum(b), dist.Mixture([]float64{1, 0, 3}, []dist.Dist{a, unit, b})
		for _, p := range []float64{1e-6, 0.1, 0.5, 0.9} {
			x, y := greater.Quantile(p), lesser.InverseSurvival(p)
			near(t, fmt.Sprint("seed ", seed, ": maximum"), greater.CDF(x), a.CDF(x)*b.CDF(x), 1e-6)
			near(t, fmt.Sprint("seed ", seed, ": minimum"), lesser.Survival(y), a.Survival(y)*b.Survival(y), 1e-6)
			within(t, fmt.Sprint("seed ", seed, ": mixture"), mix.CDF(x), (a.CDF(x)+3*b.CDF(x))/4, 1e-10)
		}
		within(t, "max + min", greater.Mean()+lesser.Mean(), a.Mean()+b.Mean(), 1e-10)
	}
}

func TestPolynomialExtremesKeepTheirDegree(t *testing.T) {
	for n := 2; n <= 6; n++ {
		if f := dist.Uniform(9.9, 10.1).MaximumOf(n).Density(); f.Degree() != n-1 || f.Breaks()[0] != 9.9 {
			t.Errorf("the greatest of %d is %v", n, f)
		}
	}
}

func TestExtremesKeepTheirTails(t *testing.T) {
	for _, n := range []int{2, 5, 20, 300} {
		x := math.Pow(1e-12, 1/float64(n))
		near(t, fmt.Sprint("the greatest of ", n), unit.MaximumOf(n).CDF(x), 1e-12, 1e-7)
		near(t, fmt.Sprint("the least of ", n), unit.MinimumOf(n).Survival(1-x), 1e-12, 1e-7)
	}
	checkLaw(t, from(distuv.Exponential{Rate: 1}).MinimumOf(3).Minimum(from(distuv.Exponential{Rate: 0.5})), distuv.Exponential{Rate: 3.5})
	near(t, "the greatest of 1,000 normals", dist.Normal(0, 1).MaximumOf(1000).Survival(8), 1000*normalCDF(-8), 1e-7)
	near(t, "disjoint", unit.Maximum(dist.Uniform(2, 3)).CDF(2.25), 0.25, 1e-15)
}

func TestAffineMaps(t *testing.T) {
	d, want := dist.Triangular(0, 1, 4).Scale(-0.5).Shift(10), distuv.NewTriangle(8, 10, 9.5, nil)
	near(t, "CDF", d.CDF(9), want.CDF(9), 1e-15)
	near(t, "Skewness", d.Skewness(), want.Skewness(), 1e-14)
	near(t, "a tail at 0", unit.Shift(-1).Survival(-1e-12), 1e-12, 1e-15)
	for _, s := range []float64{1e-200, -1e200} {
		near(t, "StdDev at an extreme scale", dist.Normal(0, 1).Scale(s).SumOf(2).StdDev(), math.Abs(s)*math.Sqrt2, 1e-13)
	}
}

func TestFarFromTheOrigin(t *testing.T) {
	d := dist.Uniform(0, 0.1).Shift(1e12).SumOf(40)
	near(t, "Mean", d.Mean(), 4e13+2, 1e-16)
	near(t, "Variance", d.Variance(), 0.4/12, 1e-12)
	near(t, "Moment", d.Moment(2, 4e13), 4+0.4/12, 1e-13)
	near(t, "CDF", d.CDF(4e13+1), uniformSum(ones(40), 0)(10), 1e-10)
	near(t, "Triangular", dist.Triangular(1e15, 1e15+1, 1e15+4).Variance(), 13.0/18, 1e-15)
}

func TestQuantileOfAGapIsItsLeftEnd(t *testing.T) {
	for k := 1.0; k < 100; k++ {
		d := ppoly.Must(dist.FromHistogram([]float64{0, 0.3, 1, 2, 2.7}, []float64{k, 0, 0, 100 - k}))
		for _, p := range []float64{k / 100, d.CDF(1.5)} {
			near(t, fmt.Sprintf("Quantile(%v)", p), d.Quantile(p), 0.3, 1e-13)
			near(t, "just above it", d.Quantile(p+1e-13), 2, 1e-10)
		}
		near(t, "ExpectedShortfall", d.ExpectedShortfall(k/100), 2.35, 1e-13)
	}
}

func TestExpectedShortfall(t *testing.T) {
	for _, p := range []float64{0.1, 0.975, 1 - 1e-12} {
		z := -distuv.UnitNormal.Quantile(1 - p)
		near(t, "normal", dist.Normal(1, 2).ExpectedShortfall(p), 1+2*distuv.UnitNormal.Prob(z)/(1-p), 1e-10)
		near(t, "uniform", unit.ExpectedShortfall(p), (1+p)/2, 1e-15)
	}
	if unit.ExpectedShortfall(0) != 0.5 || unit.ExpectedShortfall(1) != 1 {
		t.Error("the ends are not the mean and the upper bound")
	}
}

func TestTruncate(t *testing.T) {
	d := dist.Normal(5, 2).Truncate(-1, 11)
	cut := 2 * normalCDF(-3)
	near(t, "CutMass", d.CutMass(), cut, 1e-12)
	near(t, "CDF", d.CDF(3), (normalCDF(-1)-cut/2)/(1-cut), 1e-13)
	near(t, "CutMass of a sum", d.SumOf(3).CutMass(), 1-(1-cut)*(1-cut)*(1-cut), 1e-12)
	near(t, "a far tail", dist.Normal(0, 1).Truncate(7, math.Inf(1)).Survival(7.5), normalCDF(-7.5)/normalCDF(-7), 1e-9)
}

func TestSample(t *testing.T) {
	const n = 20000
	for seed := range uint64(8) {
		d := randomDist(rand.New(rand.NewPCG(seed, 2)), 2)
		draws := d.Sample(n, rand.NewPCG(seed, 3))
		if !slices.Equal(draws[:9], d.Sample(9, rand.NewPCG(seed, 3))) || slices.Equal(d.Sample(9, nil), d.Sample(9, nil)) {
			t.Error("a seed must repeat its draws, and nil must not")
		}
		slices.Sort(draws)
		for i, x := range draws { // Kolmogorov's test, at a level of 1e-5
			if math.Abs(d.CDF(x)-(float64(i)+0.5)/n) > 2.5/math.Sqrt(n) || d.PDF(x) == 0 {
				t.Fatalf("seed %d: draw %d of %d is %v, where the CDF is %v", seed, i, n, x, d.CDF(x))
			}
		}
	}
}
