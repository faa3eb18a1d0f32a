package legendre

import (
	"math"
	"math/big"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// Exactness up to degree 2n−1 determines the rule, so this checks every node and weight of every size.
func TestEveryGaussRuleIsExactToItsDegree(t *testing.T) {
	parallel.For(MaxGauss, 1, func(_, n int) {
		rule, integrals := Gauss(n), make([]float64, 2*n)
		for i, node := range rule.Nodes {
			if node <= 0 || node >= 1 || i > 0 && node <= rule.Nodes[i-1] {
				t.Errorf("node %d of %d is %v", i, n, node)
			}
			value, previous := 1.0, 0.0
			for k := range integrals {
				integrals[k] += rule.Weights[i] * value
				value, previous = (float64(2*k+1)*(2*node-1)*value-float64(k)*previous)/float64(k+1), value
			}
		}
		integrals[0]--
		for k, miss := range integrals {
			if !(math.Abs(miss) <= 3e-15) {
				t.Errorf("%d points integrate p_%d with an error of %.3g", n, k, miss)
				return
			}
		}
	})
}

// refineRoot runs Newton's method on p_n at 200 bits, and returns the root and its weight.
func refineRoot(n int, start float64) (node, weight float64) {
	number := func(v float64) *big.Float { return new(big.Float).SetPrec(200).SetFloat64(v) }
	times := func(a, b *big.Float) *big.Float { return number(0).Mul(a, b) }
	x, slope := number(0).Sub(number(2*start), number(1)), number(0)
	for range 4 {
		value, previous := number(1), number(0)
		slope = number(0)
		for k := 0.0; k < float64(n); k++ {
			slope.Add(times(x, slope), times(number(k+1), value))
			next := number(0).Sub(times(number(2*k+1), times(x, value)), times(number(k), previous))
			value, previous = next.Quo(next, number(k+1)), value
		}
		x.Sub(x, value.Quo(value, slope))
	}
	node, _ = times(number(0.5), number(0).Add(x, number(1))).Float64()
	weight, _ = number(0).Quo(number(1), times(number(0).Sub(number(1), times(x, x)), times(slope, slope))).Float64()
	return node, weight
}

func TestGaussRulesAreCorrectlyRounded(t *testing.T) {
	for n := 1; n <= MaxGauss; n += 1 + n/64*50 {
		rule := Gauss(n)
		for i := 0; i < n; i += 1 + min(i, n-1-i)/4 {
			if node, weight := refineRoot(n, rule.Nodes[i]); node != rule.Nodes[i] || weight != rule.Weights[i] {
				t.Errorf("point %d of %d is %v with weight %v, want %v and %v", i, n, rule.Nodes[i], rule.Weights[i], node, weight)
			}
		}
	}
}

func BenchmarkGaussRuleOfADefaultFit(b *testing.B) {
	for b.Loop() {
		for i := range 26 {
			gaussNode(52, i)
		}
	}
}
