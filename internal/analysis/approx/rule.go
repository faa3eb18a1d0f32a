package approx

import (
	"sync"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// rule fits rows of one width by least squares, at about twice as many Gauss points. Their number is even, so that
// none is the middle of a cell, where sin(x)/x and its like are undefined.
type rule struct {
	nodes    []float64   // ascending, in (0, 1)
	analysis [][]float64 // coefficient k is Σ analysis[k][i]·value[i]
	basis    [][]float64 // p_k at the nodes, then at 0 and at 1
}

var rules [legendre.MaxWidth]struct {
	once sync.Once
	rule
}

// rulesUpTo returns the rules to try in turn, of which the last has the given degree.
func rulesUpTo(degree int) (ladder []*rule) {
	for _, lower := range []int{4, 10} {
		if lower < degree {
			ladder = append(ladder, ruleOf(lower))
		}
	}
	return append(ladder, ruleOf(degree))
}

func ruleOf(degree int) *rule {
	r := &rules[degree]
	r.once.Do(func() {
		n := max(2*degree+4, 8)
		gauss := legendre.Gauss(n)
		r.nodes = gauss.Nodes
		for k := range degree + 1 {
			unit := append(make([]float64, k), 1)
			analysis, basis := make([]float64, n), make([]float64, n, n+2)
			for i, t := range r.nodes {
				basis[i] = legendre.Eval(unit, t)
				analysis[i] = float64(2*k+1) * gauss.Weights[i] * basis[i]
			}
			r.analysis, r.basis = append(r.analysis, analysis), append(r.basis, append(basis, legendre.Sign(k), 1))
		}
	})
	return &r.rule
}
