package adapt

import (
	"sync"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Rule fits rows of one width by least squares at Gauss points. It is shared and read-only.
type Rule struct {
	nodes    []float64
	analysis [][]float64 // coefficient k is Σ analysis[k][i]·value[i]
	basis    [][]float64 // p_k at the nodes, then at 0 and at 1
}

var rules sync.Map

// RuleFor returns the rule for a degree and a number of nodes. The nodes beyond degree+1 measure the error.
func RuleFor(degree, nodes int) *Rule {
	key := [2]int{degree, nodes}
	if r, ok := rules.Load(key); ok {
		return r.(*Rule)
	}
	gauss := legendre.Gauss(nodes)
	r := &Rule{nodes: gauss.Nodes}
	for k := range degree + 1 {
		unit := append(make([]float64, k), 1)
		analysis, basis := make([]float64, nodes), make([]float64, nodes, nodes+2)
		for i, t := range r.nodes {
			basis[i] = legendre.Eval(unit, t)
			analysis[i] = float64(2*k+1) * gauss.Weights[i] * basis[i]
		}
		r.analysis, r.basis = append(r.analysis, analysis), append(r.basis, append(basis, legendre.Sign(k), 1))
	}
	shared, _ := rules.LoadOrStore(key, r)
	return shared.(*Rule)
}

// Samples returns how many points a trial by the rule has.
func (r *Rule) Samples() int { return len(r.nodes) + 2 }
