package program

import (
	"fmt"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// The packs of 16 bytes that a thread has in flight.
const (
	UpdateItems  = 2
	MeasureItems = 4
)

// Update returns the element-wise kernels for vectors like v.
func Update(v engine.Vector) Program { return forVector("vector.cu", v, UpdateItems) }

// Measure returns the inner product and the norms for vectors like v.
func Measure(v engine.Vector) Program { return forVector("measure.cu", v, MeasureItems) }

func forVector(file string, v engine.Vector, items int) Program {
	part := "double"
	if v.Single {
		part = "float"
	}
	return specialised(file, "PART=%s COMPLEX=%d ITEMS=%d", part, oneIf(v.Complex), items)
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// The intrinsics keep the compiler from fusing a product with a sum, which would round unlike the CPU.
var (
	foldOps = [...]string{
		fold.Scalar: "Scalar", fold.Matrix: "Matrix", fold.RowVector: "RowVector", fold.ColumnVector: "ColumnVector",
		fold.Neg: "-", fold.Abs: "fabs", fold.Sqrt: "__dsqrt_rn",
		fold.Add: "__dadd_rn", fold.Sub: "__dsub_rn", fold.Mul: "__dmul_rn", fold.Div: "__ddiv_rn",
	}
	foldStates = [...]string{fold.Sum: "Sum", fold.Max: "Max", fold.ArgMax: "ArgMax"}
)

// Fold returns the kernels of a plan. Data, scalars and sizes are their arguments, so one program serves them all.
func Fold(plan fold.Plan, columns bool, width, batch int) Program {
	var inputs, steps, results strings.Builder
	for k, s := range plan.Steps {
		switch name := foldOps[s.Op]; {
		case s.Op.IsInput():
			fmt.Fprintf(&inputs, " X(%d, %s)", s.A, name)
			fmt.Fprintf(&steps, " double s%d = INPUT(%d);", k, s.A)
		case s.Op < fold.Add:
			fmt.Fprintf(&steps, " double s%d = %s(s%d);", k, name, s.A)
		default:
			fmt.Fprintf(&steps, " double s%d = %s(s%d, s%d);", k, name, s.A, s.B)
		}
	}
	for n, r := range plan.Results {
		fmt.Fprintf(&results, " X(%d, %s, s%d, %c)", n, foldStates[r.Kind], r.Step, "+-"[oneIf(r.Negated)])
	}
	p := specialised("fold.cu", "COLUMNS=%d WIDTH=%d BATCH=%d", oneIf(columns), width, batch)
	p.prelude = "#define INPUTS(X)" + inputs.String() + "\n#define STEPS" + steps.String() + "\n#define RESULTS(X)" + results.String() + "\n"
	return p
}
