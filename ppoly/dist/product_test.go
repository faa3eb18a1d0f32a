package dist_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func cauchyCDF(x float64) float64 { return math.Atan2(1, -x) / math.Pi }

// inverseNormalCDF is that of 1/Z.
func inverseNormalCDF(x float64) float64 { return 1 + math.Copysign(0.5, x) - normalCDF(1/x) }

func TestProductsAndQuotients(t *testing.T) {
	gamma := func(alpha float64) dist.Dist { return from(distuv.Gamma{Alpha: alpha, Beta: 1}) }
	beta := func(a, b float64) dist.Dist { return from(distuv.Beta{Alpha: a, Beta: b}) }
	signed := dist.Uniform(-1, 1)
	for name, c := range map[string]struct {
		got dist.Dist
		cdf func(float64) float64
	}{
		"uniforms":        {unit.Mul(unit), func(x float64) float64 { return x - x*math.Log(x) }},
		"signed uniforms": {signed.Mul(signed), func(x float64) float64 { return (1 + x - x*math.Log(math.Abs(x)+1e-300)) / 2 }},
		"their quotient":  {unit.Div(unit), func(x float64) float64 { return min(x, 1)/2 + max(1-1/x, 0)/2 }},
		"Cauchy":          {normal.Div(normal), cauchyCDF},
		"Cauchy, far out": {normal.Scale(1e-100).Div(normal.Scale(-1e80)), func(x float64) float64 { return cauchyCDF(x * 1e180) }},
		"reciprocal":      {dist.Point(1).Div(normal), inverseNormalCDF},
		"F":               {gamma(0.5).Scale(2).Div(gamma(1.5).Scale(1 / 1.5)), distuv.F{D1: 1, D2: 3}.CDF},
		"Student":         {normal.Div(gamma(2).Scale(0.5).Map(math.Sqrt)), distuv.StudentsT{Sigma: 1, Nu: 4}.CDF},
		"beta by gamma":   {beta(2, 0.1).Mul(gamma(2.1)), distuv.Gamma{Alpha: 2, Beta: 1}.CDF},
		"strong poles":    {beta(0.1, 1).Mul(beta(1.1, 2)), distuv.Beta{Alpha: 0.1, Beta: 3}.CDF},
		"lognormals":      {from(distuv.LogNormal{Mu: 1, Sigma: 3}).Div(from(distuv.LogNormal{Mu: -2, Sigma: 4})), distuv.LogNormal{Mu: 3, Sigma: 5}.CDF},
		"random sign":     {exponential.Mul(dist.Discrete([]float64{-1, 1}, nil)), distuv.Laplace{Scale: 1}.CDF},
	} {
		checkCDF(t, name, c.got, c.cdf, 1e-10)
	}
	near(t, "two normals", normal.Mul(normal).CDF(1), 0.895503168497673836, 1e-13)
	cauchy := normal.Div(normal)
	for _, x := range []float64{0, 1e-30, -1e-13, 0.5, 1e12} {
		near(t, fmt.Sprint("Cauchy's density at ", x), cauchy.PDF(x), 1/(math.Pi*(1+x*x)), 1e-9)
	}
	near(t, "its tail", cauchy.Survival(1e12), cauchyCDF(-1e12), 1e-9)
	if lo, hi := dist.Uniform(-1, 2).Mul(dist.Uniform(3, 5)).Bounds(); lo != -5 || hi != 10 {
		t.Errorf("the bounds are %v and %v", lo, hi)
	}
	refused(t, "divisor is 0", func() { unit.Div(normal.Clamp(0, 1)) })
	refused(t, "float64", func() { unit.Scale(1e200).Mul(unit.Scale(1e200)) })
}

func TestNarrowFactorsKeepTheirSpread(t *testing.T) {
	for _, s := range []float64{1e-2, 1e-6, 1e-11} {
		x, y := dist.Normal(230, 230*s), dist.Uniform(0, 7*s).Shift(-7)
		near(t, fmt.Sprint("variance at ", s), x.Mul(y).Variance(), x.Variance()*y.Variance()+x.Variance()*y.Mean()*y.Mean()+y.Variance()*230*230, 1e-10)
	}
}

func TestMomentsOfProductsMultiply(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 4))
		a, b := randomDist(random, 1), randomDist(random, 1)
		product, size := a.Mul(b), math.Sqrt(a.Moment(2, 0)*b.Moment(2, 0))
		for n := 1; n <= 3; n++ {
			within(t, fmt.Sprint("seed ", seed, ", order ", n), product.Moment(n, 0), a.Moment(n, 0)*b.Moment(n, 0), 1e-10*math.Pow(size, float64(n)))
		}
	}
}

func TestMaps(t *testing.T) {
	type f = func(float64) float64
	square := func(x float64) float64 { return x * x }
	for name, c := range map[string]struct {
		d      dist.Dist
		g, cdf f
		points int
	}{
		"square":            {normal, square, func(y float64) float64 { return math.Erf(math.Sqrt(y / 2)) }, 0},
		"a turn at the end": {dist.Uniform(-1e-6, 1-1e-6), square, func(y float64) float64 { return math.Sqrt(y) + min(math.Sqrt(y), 1e-6) }, 0},
		"tiny square":       {normal.Scale(1e-60), square, func(y float64) float64 { return math.Erf(math.Sqrt(y/2) * 1e60) }, 0},
		"cube":              {normal, func(x float64) float64 { return x * x * x }, func(y float64) float64 { return normalCDF(math.Cbrt(y)) }, 0},
		"cube root":         {normal, math.Cbrt, func(y float64) float64 { return normalCDF(y * y * y) }, 0},
		"exp":               {normal.Scale(5), math.Exp, distuv.LogNormal{Sigma: 5}.CDF, 0},
		"log":               {unit, math.Log, math.Exp, 0},
		"log at 1":          {unit, func(x float64) float64 { return -math.Log(1 - x) }, distuv.Exponential{Rate: 1}.CDF, 0},
		"undefined far out": {dist.Normal(10, 1), math.Log, func(y float64) float64 { return normalCDF(math.Exp(y) - 10) }, 0},
		"reciprocal":        {normal, func(x float64) float64 { return 1 / x }, inverseNormalCDF, 0},
		"tan":               {dist.Uniform(0, math.Pi), math.Tan, cauchyCDF, 0},
		"saturation":        {from(distuv.StudentsT{Sigma: 1, Nu: 1}), math.Atan, func(y float64) float64 { return 0.5 + y/math.Pi }, 0},
		"own CDF":           {normal, normalCDF, func(y float64) float64 { return y }, 0},
		"distance":          {normal, func(x float64) float64 { return math.Abs(x - 0.3) }, func(y float64) float64 { return normalCDF(0.3+y) - normalCDF(0.3-y) }, 0},
		"kink":              {unit, func(x float64) float64 { return max(x, 3*x-0.6) }, func(y float64) float64 { return min(y, (y+0.6)/3) }, 0},
		"sawtooth":          {exponential.Truncate(0, 9), func(x float64) float64 { return math.Mod(x, 1) }, func(y float64) float64 { return math.Expm1(-y) / math.Expm1(-1) }, 0},
		"small step back": {unit, func(x float64) float64 { return x - 1e-7*math.Floor(x/0.6) },
			func(y float64) float64 { return min(y, 0.6) + max(y-0.6+1e-7, 0) }, 0},
		"gap":      {unit, func(x float64) float64 { return x + math.Floor(x/0.7) }, func(y float64) float64 { return min(y, 0.7) + max(y-1.7, 0) }, 0},
		"floor":    {dist.Uniform(0, 100), math.Floor, func(y float64) float64 { return (y + 1) / 100 }, 100},
		"constant": {normal, func(float64) float64 { return 2 }, func(float64) float64 { return 1 }, 1},
		"layer": {exponential, func(x float64) float64 { return min(max(x-0.7, 0), 2) },
			func(y float64) float64 { return max(-math.Expm1(-y-0.7), math.Floor(y/2)) }, 2},
		"dead band": {normal, func(x float64) float64 { return x - min(max(x, -1), 1) }, func(y float64) float64 { return normalCDF(y + math.Copysign(1, y)) }, 1},
		"points":    {normal.Clamp(-1, 1), square, func(y float64) float64 { return max(math.Erf(math.Sqrt(y/2)), math.Floor(y)) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			d := c.d.Map(c.g)
			checkCDF(t, name, d, c.cdf, 1e-10)
			if values, _ := d.PointMasses(); len(values) != c.points {
				t.Errorf("%v, want %d point masses", d, c.points)
			}
		})
	}
	checkLaw(t, normal.Map(square), distuv.Gamma{Alpha: 0.5, Beta: 0.5})
	refused(t, "NaN", func() { dist.Normal(3, 1).Map(math.Sqrt) })
	refused(t, "+Inf", func() { normal.Div(normal).Map(math.Exp) })
	refused(t, "-Inf at 0", func() { normal.Clamp(0, 1).Map(math.Log) })
	refused(t, "too many jumps", func() { unit.Map(func(float64) float64 { return rand.Float64() }) })
}

// Within a distance u of its pole, the rounding of the cosine moves a probability of 1e-16/√u.
func TestMapsThatCancelOrRound(t *testing.T) {
	versine := dist.Uniform(-1, 1).Map(func(x float64) float64 { return 1 - math.Cos(x) })
	for u := 0.4; u > 1e-16; u /= 3 {
		tolerance := 1e-13 + 5e-16/math.Sqrt(u)
		within(t, fmt.Sprint("1 − cos at ", u), versine.CDF(u), 2*math.Asin(math.Sqrt(u/2)), min(tolerance, versine.ErrorEstimate()))
	}
	coarse := unit.Map(func(x float64) float64 { return float64(float32(math.Exp(x))) })
	checkCDF(t, "float32 values", coarse, math.Log, 1e-6)
}
