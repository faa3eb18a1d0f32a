package solve_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/piecewisepoly/piecewise/internal/solve"
)

// shapes are sizes and bandwidths, from a diagonal matrix to a band wider than the matrix.
var shapes = [][2]int{{1, 0}, {5, 0}, {2, 1}, {30, 1}, {30, 4}, {6, 5}, {3, 7}}

// randomBand returns one matrix in both forms. Its diagonal does not dominate, so elimination has to exchange rows.
func randomBand(random *rand.Rand, n, bandwidth int, symmetric bool) (solve.Band, *mat.Dense) {
	band, dense := solve.NewBand(n, bandwidth), mat.NewDense(n, n, nil)
	for i := range n {
		for j := max(i-bandwidth, 0); j < min(i+bandwidth+1, n); j++ {
			v := random.NormFloat64()
			if symmetric && j < i {
				v = dense.At(j, i)
			}
			band.Set(i, j, v)
			dense.Set(i, j, v)
		}
	}
	return band, dense
}

func TestLUMatchesDenseSolver(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lu solve.LU // shared, so that it is reused both at the same shape and at another
	for _, shape := range shapes {
		n := shape[0]
		for _, pinned := range [][]bool{nil, make([]bool, n)} {
			band, dense := randomBand(random, n, shape[1], false)
			for i := 0; i < len(pinned); i += 3 {
				pinned[i] = true
				clear(dense.RawRowView(i))
				dense.Set(i, i, 1)
			}
			x := make([]float64, n)
			for i := range x {
				x[i] = random.NormFloat64()
			}
			var want mat.VecDense
			if err := want.SolveVec(dense, mat.NewVecDense(n, slices.Clone(x))); err != nil {
				t.Fatal(err)
			}
			lu.Factor(band, pinned)
			lu.Solve(x)
			if miss := floats.Distance(x, want.RawVector().Data, 2); !(miss <= 1e-14*mat.Cond(dense, 2)*want.Norm(2)) {
				t.Errorf("shape %v, pinned %t: the solutions differ by %g", shape, pinned != nil, miss)
			}
		}
	}
}

func TestSingularMatrixGivesItsNullSpace(t *testing.T) {
	band := solve.NewBand(2, 1)
	for k, v := range []float64{1, -1, -1, 1} {
		band.Set(k/2, k%2, v)
	}
	var lu solve.LU
	lu.Factor(band, nil)
	x := []float64{1, 0}
	lu.Solve(x)
	if !(math.Abs(x[0]) > 1e14 && math.Abs(x[1]/x[0]-1) < 1e-14) {
		t.Errorf("got %v, want a large multiple of (1, 1)", x)
	}
}

func TestFactorLDLCountsNegativeEigenvalues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, shape := range shapes {
		n := shape[0]
		a, dense := randomBand(random, n, shape[1], true)
		identity := solve.NewBand(n, shape[1])
		for i := range n {
			identity.Set(i, i, 1)
		}
		var eigen mat.EigenSym
		if !eigen.Factorize(mat.NewSymDense(n, dense.RawMatrix().Data), false) {
			t.Fatal("no eigenvalues")
		}
		var shifted solve.Band
		for _, shift := range []float64{-20, -1, 0, 0.5, 20} {
			want, _ := slices.BinarySearch(eigen.Values(nil), shift)
			shifted.SetSum(a, -shift, identity)
			if got := shifted.FactorLDL(); got != want {
				t.Errorf("shape %v: %d eigenvalues below %v, want %d", shape, got, shift, want)
			}
		}
	}
}
