package legendre

import (
	"math"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// MaxGauss is the size of the largest Gauss rule. A least-squares fit of the longest row asks for it.
const MaxGauss = 2*MaxWidth + 2

// Rule approximates ∫₀¹ f by Σ Weights[i]·f(Nodes[i]). The nodes ascend. A Rule is shared and read-only.
type Rule struct{ Nodes, Weights []float64 }

var gaussRules [MaxGauss + 1]struct {
	once sync.Once
	Rule
}

// Gauss returns the n-point Gauss–Legendre rule, which is exact up to degree 2n−1, for n from 1 to MaxGauss.
// Every node and weight is correctly rounded. gonum's rule is not used because its table for 26 points is wrong.
func Gauss(n int) *Rule {
	r := &gaussRules[n]
	r.once.Do(func() {
		r.Nodes, r.Weights = make([]float64, n), make([]float64, n)
		for i := range (n + 1) / 2 {
			x, weight := gaussNode(n, i)
			r.Nodes[i], r.Nodes[n-1-i] = one.Add(x.Neg()).Hi/2, one.Add(x).Hi/2
			r.Weights[i], r.Weights[n-1-i] = weight, weight
		}
	})
	return &r.Rule
}

var one = rounding.Pair{Hi: 1}

// gaussNode returns the i-th largest root of P_n and its weight on [0, 1]. It runs Newton's method from Tricomi's
// estimate in double-double arithmetic, so that 1 − x keeps all its digits near the ends.
func gaussNode(n, i int) (x rounding.Pair, weight float64) {
	order := rounding.Pair{Hi: float64(n)}
	x.Hi = (1 - float64(n-1)/float64(8*n*n*n)) * math.Cos(math.Pi*float64(4*i+3)/float64(4*n+2))
	for {
		value, previous := lastTwo(n, x)
		// (1 − x²)·P_n′ = n·(P_{n−1} − x·P_n)
		sine2 := one.Add(x.Mul(x).Neg())
		slope := order.Mul(previous.Add(x.Mul(value).Neg())).Div(sine2)
		step := value.Div(slope)
		if math.Abs(step.Hi) <= 0x1p-76*sine2.Hi {
			return x, one.Div(sine2.Mul(slope).Mul(slope)).Hi
		}
		x = x.Add(step.Neg())
	}
}

// lastTwo returns P_n(x) and P_{n−1}(x), by the three-term recurrence.
func lastTwo(n int, x rounding.Pair) (value, previous rounding.Pair) {
	value = one
	for k := 0.0; k < float64(n); k++ {
		next := x.Mul(value).Mul(rounding.Pair{Hi: 2*k + 1}).Add(previous.Mul(rounding.Pair{Hi: -k}))
		value, previous = next.Div(rounding.Pair{Hi: k + 1}), value
	}
	return value, previous
}
