package ppoly_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
)

// membersOn returns functions of very different sizes, so that one which leaks into another shows.
func membersOn(rng *rand.Rand, breaks []float64, count, degree int) []ppoly.Poly {
	fs := make([]ppoly.Poly, count)
	for j := range fs {
		fs[j] = randomBetween(rng, breaks, degree).MulScalar(math.Ldexp(1, 30*(j%3)))
	}
	return fs
}

// placed returns s as a result of algebra, and so on the GPU if that is forced.
func placed(s ppoly.Stack) ppoly.Stack { return s.MulScalar(2).MulScalar(0.5) }

func sameFunction(t *testing.T, name string, got, want ppoly.Poly) {
	t.Helper()
	lo, hi := want.Bounds()
	nearOrNaN(t, name+" outside", got.At(hi+1+(hi-lo)), want.At(hi+1+(hi-lo)), 1e-12)
	if gap := got.ZeroOutside().Sub(want).Norm(); !(gap <= 1e-12*want.Norm()) {
		t.Errorf("%s differs by %g of %g", name, gap, want.Norm())
	}
}

func sameNumbers(t *testing.T, name string, got, want []float64, size float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return sameValue(a, b) || math.Abs(a-b) <= 1e-12*size }) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

type stackOperation struct {
	onStack func(s, q ppoly.Stack) ppoly.Stack
	onPoly  func(f, q ppoly.Poly) ppoly.Poly
}

func unaryOperation(onStack func(ppoly.Stack) ppoly.Stack, onPoly func(ppoly.Poly) ppoly.Poly) stackOperation {
	return stackOperation{func(s, _ ppoly.Stack) ppoly.Stack { return onStack(s) }, func(f, _ ppoly.Poly) ppoly.Poly { return onPoly(f) }}
}

func operationWith[T any](arg T, onStack func(ppoly.Stack, T) ppoly.Stack, onPoly func(ppoly.Poly, T) ppoly.Poly) stackOperation {
	return unaryOperation(func(s ppoly.Stack) ppoly.Stack { return onStack(s, arg) }, func(f ppoly.Poly) ppoly.Poly { return onPoly(f, arg) })
}

var stackOperations = map[string]stackOperation{
	"Add": {ppoly.Stack.Add, ppoly.Poly.Add}, "Sub": {ppoly.Stack.Sub, ppoly.Poly.Sub}, "Mul": {ppoly.Stack.Mul, ppoly.Poly.Mul},
	"Convolution": {ppoly.Stack.Convolution, ppoly.Poly.Convolution}, "ConvolutionDirect": {ppoly.Stack.ConvolutionDirect, ppoly.Poly.ConvolutionDirect},
	"D": unaryOperation(ppoly.Stack.D, ppoly.Poly.D), "Antiderivative": unaryOperation(ppoly.Stack.Antiderivative, ppoly.Poly.Antiderivative),
	"AddScalar": operationWith(0.3, ppoly.Stack.AddScalar, ppoly.Poly.AddScalar), "MulScalar": operationWith(-3.0, ppoly.Stack.MulScalar, ppoly.Poly.MulScalar),
	"Pow": operationWith(3, ppoly.Stack.Pow, ppoly.Poly.Pow), "T": operationWith(3, ppoly.Stack.T, ppoly.Poly.T), "S": operationWith(-1, ppoly.Stack.S, ppoly.Poly.S),
	"Shift": operationWith(0.3, ppoly.Stack.Shift, ppoly.Poly.Shift), "Stretch": operationWith(-0.7, ppoly.Stack.Stretch, ppoly.Poly.Stretch),
	"Upscale": operationWith(1, ppoly.Stack.Upscale, ppoly.Poly.Upscale), "Segment": operationWith(ppoly.Piece{D: 2, A: 1, B: 9}, ppoly.Stack.Segment, ppoly.Poly.Segment),
	"Restrict": unaryOperation(func(s ppoly.Stack) ppoly.Stack { return s.Restrict(0.1, 0.77) }, func(f ppoly.Poly) ppoly.Poly { return f.Restrict(0.1, 0.77) }),
	"Project": unaryOperation(func(s ppoly.Stack) ppoly.Stack { return s.Project(ppoly.Piece{D: 2, B: 4}, 2).Coarsen().Cr().Op(1, 2) },
		func(f ppoly.Poly) ppoly.Poly { return f.Project(ppoly.Piece{D: 2, B: 4}, 2).Coarsen().Cr().Op(1, 2) }),
}

// checkQuestions compares every number that a stack gives with those of its members alone.
func checkQuestions(t *testing.T, name string, s ppoly.Stack, fs []ppoly.Poly) {
	t.Helper()
	lo, hi := s.Bounds()
	a, b := lo+0.21*(hi-lo), lo+0.83*(hi-lo)
	xs := []float64{lo - 1, lo, a, b, hi}
	maxAt, highest := s.Max()
	minAt, lowest := s.Min()
	values, wrapped, roots, levels := s.Batch(xs), s.Periodic().BatchArray(gpu.NewArray(xs)), s.Roots(), s.Solve(0.25)
	columns := [][]float64{s.At(a), s.Clamped().At(hi + 1), s.Integral(), s.IntegralBetween(b, a), s.Moment(1, a), s.Norm(), s.NormMax(), s.NormL1(), highest, lowest}
	squares := s.Dot(s)
	for j, f := range fs {
		name, size := fmt.Sprint(name, ", member ", j), f.NormMax()*max(1, hi-lo)
		x1, y1 := f.Max()
		x2, y2 := f.Min()
		got := make([]float64, len(columns))
		for k := range got {
			got[k] = columns[k][j]
		}
		sameNumbers(t, name, got, []float64{f.At(a), f.Clamped().At(hi + 1), f.Integral(), f.IntegralBetween(b, a), f.Moment(1, a), f.Norm(), f.NormMax(), f.NormL1(), y1, y2}, size)
		sameNumbers(t, name+": Dot", squares[j:j+1], []float64{f.Dot(f)}, size*size)
		sameNumbers(t, name+": Batch", values.Row(j), f.Batch(xs), size)
		sameNumbers(t, name+": Periodic", wrapped.Row(j), f.Periodic().Batch(xs), size)
		sameNumbers(t, name+": places", []float64{maxAt[j], minAt[j]}, []float64{x1, x2}, 1e3)
		sameNumbers(t, name+": Roots", roots[j], f.Roots(), 1e3)
		sameNumbers(t, name+": Solve", levels[j], f.Solve(0.25), 1e3)
	}
}

func TestStackMembersAreAsAlone(t *testing.T) {
	rng := seeded(1)
	for _, size := range []struct{ count, cells, degree int }{{1, 3, 3}, {2, 1, 0}, {3, 5, 2}, {7, 16, 3}, {40, 9, 1}, {3, 33, 8}} {
		for kind, at := range map[string]func(i float64) float64{
			"dyadic": func(i float64) float64 { return i / 8 }, "uniform": func(i float64) float64 { return 0.13 * i }, "uneven": func(i float64) float64 { return i * (i + 3) / 17 },
		} {
			name, breaks := fmt.Sprint(size, kind), breaksBy(size.cells, at)
			fs, qs := membersOn(rng, breaks, size.count, size.degree), membersOn(rng, breaksBy(3, func(i float64) float64 { return at(i) + 0.0625 }), size.count, 1)
			if size.count%2 == 1 {
				qs = qs[:1]
			}
			s, q := placed(ppoly.NewStack(fs...)), ppoly.NewStack(qs...)
			checkQuestions(t, name, s, fs)
			for operation, o := range stackOperations {
				for j, got := range o.onStack(s, q).All() {
					if j < 3 || j == size.count-1 {
						sameFunction(t, fmt.Sprint(name, operation, j), got, o.onPoly(fs[j], qs[j%len(qs)]))
					}
				}
			}
			constants := randomRows(rng, 1, size.count-1)[0]
			sums, products := s.AddScalars(constants), s.MulScalars(constants)
			for j, f := range fs {
				sameFunction(t, name+" AddScalars", sums.Func(j), f.AddScalar(constants[j]))
				sameFunction(t, name+" MulScalars", products.Func(j), f.MulScalar(constants[j]))
				sameNumbers(t, name+" a member in place", []float64{s.Func(j).Norm(), s.Func(j).NormMax()}, []float64{f.Norm(), f.NormMax()}, f.NormMax())
			}
			if !slices.Equal(products.Breaks(), s.Breaks()) || products.Degree() != s.Degree() {
				t.Errorf("%s: MulScalars changed the mesh or the degree", name)
			}
		}
	}
}

func TestStackBatchesOfMembersAreAsAlone(t *testing.T) {
	const count = 9000
	x := breaksBy(20, func(i float64) float64 { return i * (i + 30) / 1000 })
	s := ppoly.Must(spline.CubicStack(x, gpu.NewMatrix(count, len(x), slices.Concat(randomRows(seeded(2), count, len(x)-1)...)))).ZeroOutside()
	q := s.Shift(0.01)
	dots := s.Dot(q)
	for _, name := range []string{"Add", "Mul", "Pow", "AddScalar"} {
		all := stackOperations[name].onStack(s, q)
		for j := 0; j < count; j += 299 + j/(count-299) {
			sameFunction(t, fmt.Sprint(name, j), all.Func(j), stackOperations[name].onPoly(s.Func(j), q.Func(j)))
			near(t, "Dot", dots[j], s.Func(j).Dot(q.Func(j)), 1e-13)
		}
	}
}

func TestStackKeepsTheErrorsOfApproximationsApart(t *testing.T) {
	fs := []ppoly.Poly{
		approximated(func(x float64) float64 { return math.Pow(math.Sin(3*x), 2) }, -2, 2),
		approximated(func(x float64) float64 { return 1e-30 * math.Cos(5*x) }, -2, 2),
		approximated(func(x float64) float64 { return (x - 1) * math.Exp(-30*x*x) }, -2, 2),
		identity().Stretch(4).Shift(-2).AddScalar(-0.3),
	}
	window := approximated(math.Exp, -2, 2)
	s := ppoly.NewStack(fs...)
	for name, o := range map[string]stackOperation{"as they are": operationWith(1.0, ppoly.Stack.MulScalar, ppoly.Poly.MulScalar), "D": stackOperations["D"], "Mul": stackOperations["Mul"]} {
		result := o.onStack(s, ppoly.NewStack(window)).Pick(0, 1, 2, 3).MulScalars([]float64{1, 2, 3, 4})
		for j, roots := range result.Roots() {
			analysisSame(t, fmt.Sprint(name, j), roots, o.onPoly(fs[j], window).Roots(), 1e-7)
		}
	}
	// An error that exact members take from one factor must not swamp the small ones.
	small := ppoly.NewStack(fs[3], fs[3].MulScalar(1e-40)).Mul(ppoly.NewStack(window))
	for _, roots := range small.Roots() {
		analysisSame(t, "a shared error", roots, []float64{-0.8}, 1e-12)
	}
}

func TestStackOfUnlikeFunctions(t *testing.T) {
	fs := []ppoly.Poly{ppoly.BSpline(2), {}, ppoly.BSpline(4).Shift(0.3), ppoly.Box(-1, 0.5)}
	s := ppoly.NewStack(fs[:2]...).Append(ppoly.NewStack(fs[2]), ppoly.NewStack(fs[3]))
	for j, f := range s.Pick(3, 2, 1, 0).All() {
		sameFunction(t, fmt.Sprint("member ", j), f, fs[3-j])
	}
	none := ppoly.NewStack(ppoly.Poly{}, ppoly.Poly{}, ppoly.Poly{})
	checkQuestions(t, "no cells", none.Add(none).D().MulScalars([]float64{1, 2, 3}), make([]ppoly.Poly, 3))
	if gram := none.Gram().Array().Slice(); !slices.Equal(gram, make([]float64, 9)) || none.Mean().Len() != 0 || none.Variance().Len() != 0 {
		t.Errorf("no cells give the Gram matrix %v", gram)
	}
}

func TestStackErrorsNameTheMember(t *testing.T) {
	f := ppoly.BSpline(2)
	two, three := ppoly.NewStack(f, f), ppoly.NewStack(f, f, f)
	for word, misuse := range map[string]func(){
		"member 2 has no partner":     func() { two.Add(three) },
		"3 and 2 members":             func() { three.Convolution(two.Shift(0.1).Stretch(math.Pi)) },
		"member 2 of a stack of 2":    func() { two.Func(2) },
		"member -1":                   func() { two.Pick(0, -1) },
		"at least one member":         func() { ppoly.NewStack() },
		"member 1 is known only":      func() { ppoly.NewStack(f, measured(0, 1)) },
		"value for member 1 is NaN":   func() { two.MulScalars([]float64{1, math.NaN()}) },
		"3 values for 2 members":      func() { two.AddScalars([]float64{1, 2, 3}) },
		"the weights are 2×3":         func() { two.Mix(gpu.NewMatrix(2, 3, make([]float64, 6))) },
		"member 1 in row 0 is +Inf":   func() { two.Mix(gpu.NewMatrix(1, 2, []float64{1, math.Inf(1)})) },
		"a spread needs at least 2":   func() { ppoly.NewStack(f).StdDev() },
		"3 components were asked for": func() { three.Components(3) },
	} {
		isFault(t, ppoly.Try(misuse), ppoly.ErrInvalid, word)
	}
}

func TestStackMemberSharesMemory(t *testing.T) {
	s := ppoly.NewStack(membersOn(seeded(3), []float64{0, 1, 3}, 3, 2)...)
	all, member := core.Func(s), core.Func(s.Func(1))
	if &all.Host("test")[6] != &member.Host("test")[0] {
		t.Error("Func copied the coefficients")
	}
}

func TestStackLaunchesDoNotGrowWithTheCount(t *testing.T) {
	card := ppoly.Must(device.Chosen()).GPU
	if card == nil {
		t.Skip("there is no GPU to count launches on")
	}
	defer device.Override(device.Choice{Mode: device.CUDA, GPU: card})()
	x := breaksBy(5, func(i float64) float64 { return i * (i + 3) })
	launches := func(count int) int64 {
		y := gpu.NewMatrix(count, len(x), slices.Concat(randomRows(seeded(4), count, len(x)-1)...))
		_, before := card.Usage()
		s := ppoly.Must(spline.CubicStack(x, y)).Add(ppoly.Must(spline.SmoothStack(x, y))).Add(ppoly.Must(spline.FitStack(x, y, nil))).ZeroOutside()
		for _, o := range stackOperations {
			o.onStack(s, s)
		}
		s.Max()
		s.Roots()
		s.IntegralBetween(0.1, 7)
		s.Mean()
		s.Variance()
		_, after := card.Usage()
		return after - before
	}
	if few, many := launches(600), launches(6000); many > few {
		t.Errorf("%d launches for 600 members, and %d for 6000", few, many)
	}
}

// A GPU writes so many sums straight to the host, in pieces.
func TestStackIntegralsOfManyMembers(t *testing.T) {
	for _, count := range []int{1 << 18, 1<<18 + 1, 700_003, 1<<21 + 3} {
		y := make([]float64, 3*count)
		for i := range y {
			y[i] = float64(i)
		}
		s := ppoly.Must(spline.LinearStack([]float64{0, 1, 3}, gpu.NewMatrix(count, 3, y)))
		integrals, dots := s.Integral(), s.Dot(ppoly.NewStack(ppoly.Box(0, 3)))
		for j := range count {
			if want := 9*float64(j) + 3.5; integrals[j] != want || math.Abs(dots[j]-want) > 1e-15*want {
				t.Fatalf("member %d of %d: got %v and %v, want %v", j, count, integrals[j], dots[j], want)
			}
		}
	}
}
