//go:build cuda

package compile

import (
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

func init() { otherPrograms = append(otherPrograms, arrayPrograms()...) }

func arrayPrograms() (programs []program.Program) {
	for _, v := range []engine.Vector{{}, {Single: true}, {Complex: true}, {Single: true, Complex: true}} {
		programs = append(programs, program.Update(v), program.Measure(v))
	}
	// Every operation, under every kind of reduction.
	var plan fold.Plan
	for op := fold.Scalar; op <= fold.Div; op++ {
		step := fold.Step{Op: op, A: int(op)}
		if !op.IsInput() {
			step.A, step.B = int(op)-1, int(op)%4
		}
		plan.Steps = append(plan.Steps, step)
	}
	for kind := fold.Sum; kind <= fold.ArgMax; kind++ {
		plan.Results = append(plan.Results, fold.Result{Kind: kind, Step: int(fold.Div), Negated: kind == fold.Max})
	}
	return append(programs, program.Fold(plan, false, 2, 4), program.Fold(plan, true, 2, 4), program.Fold(plan, true, 1, 2))
}
