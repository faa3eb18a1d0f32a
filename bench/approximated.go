package main

import (
	"fmt"
	"math"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func init() {
	for _, variant := range []string{"", sorted} {
		rows = append(rows,
			approximated("exp(x)·sin(40x)", "wave", variant, func(x float64) float64 { return math.Exp(x) * math.Sin(40*x) }),
			approximated("1/(1 + 400(x − 0.3)²)", "peak", variant, func(x float64) float64 { return 1 / (1 + 400*(x-0.3)*(x-0.3)) }),
			approximated("log(x + 0.001)", "logarithm", variant, func(x float64) float64 { return math.Log(x + 0.001) }),
		)
	}
}

// approximated times the values of a formula's approximation on [0, 1]. The peer makes its own.
func approximated(name, peer, variant string, formula func(float64) float64) row {
	const logPoints = 20
	return row{oneThread, fmt.Sprintf("%s to 1e-12, 2^%d points%s", name, logPoints, variant), func() trial {
		f, xs := ppoly.Must(ppoly.Approximate(formula, 0, 1, ppoly.Tolerance(1e-12))), points(1<<logPoints, variant == sorted)
		var values []float64
		return trial{
			run: func() { values = f.Batch(xs) }, answer: func() []float64 { return sampleOf(values) },
			peer: "approximated." + peer, inputs: [][]float64{xs}, valuesMoved: 2 * len(xs),
		}
	}}
}
