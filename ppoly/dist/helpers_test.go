package dist_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

var (
	inf         = math.Inf(1)
	unit        = dist.Uniform(0, 1)
	normal      = dist.Normal(0, 1)
	exponential = from(distuv.Exponential{Rate: 1})
)

// near fails unless got is within the relative tolerance of want.
func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.17g, want %.17g (off by %.1e of it)", what, got, want, math.Abs(got/want-1))
	}
}

func within(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.17g, want %.17g within %.1e", what, got, want, tolerance)
	}
}

func from(law dist.Law) dist.Dist { return ppoly.Must(dist.From(law)) }

func fromDensity(pdf func(float64) float64, lo, hi float64) dist.Dist {
	return ppoly.Must(dist.FromDensity(pdf, lo, hi))
}

func normalCDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// uniformSum returns, from exact rationals, the CDF of a sum of uniforms on [0, width], or its density if order is 1.
// It is Σ ±(x − s)₊^n/(n!·Πwidths) over the sums s of subsets of the widths.
func uniformSum(widths []int, order int) func(x float64) float64 {
	signs, scale := []*big.Int{big.NewInt(1)}, new(big.Int).MulRange(1, int64(len(widths)-order))
	for _, w := range widths {
		scale.Mul(scale, big.NewInt(int64(w)))
		for range w {
			signs = append(signs, new(big.Int))
		}
		for s := len(signs) - 1; s >= w; s-- {
			signs[s].Sub(signs[s], signs[s-w])
		}
	}
	power := big.NewInt(int64(len(widths) - order))
	return func(x float64) float64 {
		at, sum := new(big.Rat).SetFloat64(x), new(big.Int)
		for s := 0; s < len(signs) && float64(s) < x; s++ {
			term := new(big.Int).Mul(big.NewInt(int64(s)), at.Denom())
			term.Exp(term.Sub(at.Num(), term), power, nil)
			sum.Add(sum, term.Mul(term, signs[s]))
		}
		below := new(big.Int).Exp(at.Denom(), power, nil)
		value, _ := new(big.Float).Quo(new(big.Float).SetInt(sum), new(big.Float).SetInt(below.Mul(below, scale))).Float64()
		return value
	}
}

func ones(n int) []int {
	widths := make([]int, n)
	for i := range widths {
		widths[i] = 1
	}
	return widths
}

func roughHistogram(random *rand.Rand, bins int) (d dist.Dist, edges, counts []float64) {
	edges = []float64{0}
	for i := range bins {
		edges, counts = append(edges, edges[i]+0.1+random.Float64()), append(counts, float64(1+random.IntN(50)))
	}
	return ppoly.Must(dist.FromHistogram(edges, counts)), edges, counts
}

// evenHistogram has random counts, on edges that are even to their rounding.
func evenHistogram(random *rand.Rand, bins int, start, width float64) dist.Dist {
	edges, counts := []float64{start + 3*width}, make([]float64, bins)
	for i := range counts {
		edges, counts[i] = append(edges, start+float64(i+4)*width), float64(1+random.IntN(50))
	}
	return ppoly.Must(dist.FromHistogram(edges, counts))
}

// quantileIfKept allows a refusal only for a probability that is about as small as what was cut.
func quantileIfKept(t *testing.T, d dist.Dist, p float64) (x float64, kept bool) {
	t.Helper()
	err := ppoly.Try(func() { x = d.Quantile(p) })
	if err != nil && min(p, 1-p) > max(d.CutMass(), 1e-20) {
		t.Error(err)
	}
	return x, err == nil
}

// checkCDF compares d with the truth from one far tail to the other. The error estimate must cover the error too, apart
// from the rounding of x and of the truth.
func checkCDF(t *testing.T, what string, d dist.Dist, cdf func(float64) float64, tolerance float64) {
	t.Helper()
	levels := []float64{1e-12, 1e-8, 1e-5, 1 - 1e-5, 1 - 1e-8, 1 - 1e-12}
	for p := 0.003; p < 1; p += 0.013 {
		levels = append(levels, p)
	}
	for _, p := range levels {
		x, kept := quantileIfKept(t, d, p)
		if !kept {
			continue
		}
		rounding := 5e-15 + min(2e-16*math.Abs(x)*d.PDF(x), tolerance)
		if miss := math.Abs(d.CDF(x) - cdf(x)); !(miss <= min(tolerance, d.ErrorEstimate()+rounding)) {
			t.Errorf("%s: CDF(%v) = %v is off by %.1e, with an estimate of %.1e", what, x, d.CDF(x), miss, d.ErrorEstimate())
			return
		}
	}
}

func refused(t *testing.T, cause string, call func()) {
	t.Helper()
	if err := ppoly.Try(call); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error that says %q", err, cause)
	}
}
