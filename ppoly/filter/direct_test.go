package filter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly/filter"
)

var boundaries = []filter.Boundary{filter.Zero, filter.Clamp, filter.Periodic, filter.Mirror, filter.Reflect}

func noise(n int) []float64 {
	source, x := rand.New(rand.NewPCG(uint64(n), 4)), make([]float64, n)
	for i := range x {
		x[i] = source.Float64() - 0.25
	}
	return x
}

func reversed(x []float64) []float64 {
	x = slices.Clone(x)
	slices.Reverse(x)
	return x
}

// withPoles returns the weights of unit gain. A complex pole brings its conjugate.
func withPoles(poles ...complex128) []float64 {
	product := []complex128{1}
	for _, pole := range poles {
		factors := []complex128{pole}
		if imag(pole) != 0 {
			factors = append(factors, complex(real(pole), -imag(pole)))
		}
		for _, p := range factors {
			product = append(product, 0)
			for k := len(product) - 1; k > 0; k-- {
				product[k] -= p * product[k-1]
			}
		}
	}
	w := make([]float64, len(product))
	for k, v := range product {
		w[k] = real(v)
	}
	w[0] = floats.Sum(w)
	return w
}

// padded returns x with pad samples of its extension on either side.
func padded(x []float64, b filter.Boundary, pad int) []float64 {
	n, period := len(x), x
	switch b {
	case filter.Zero:
		return slices.Concat(make([]float64, pad), x, make([]float64, pad))
	case filter.Clamp:
		return slices.Concat(slices.Repeat(x[:1], pad), x, slices.Repeat(x[n-1:], pad))
	case filter.Mirror:
		period = slices.Concat(x, reversed(x[1:max(n-1, 1)]))
	case filter.Reflect:
		period = slices.Concat(x, reversed(x))
	}
	copies := pad/len(period) + 1
	return slices.Repeat(period, 2*copies+1)[copies*len(period)-pad:][:n+2*pad]
}

// recurrence is the definition, after the given outputs. It keeps each output's rounding error, and so has 32 digits.
func recurrence(w, x, before []float64) []float64 {
	hi, lo := slices.Concat(before, x), make([]float64, len(before)+len(x))
	for j := len(before); j < len(hi); j++ {
		var sum, lost float64
		add := func(a, b float64) {
			product := float64(a * b)
			next := sum + product
			part := next - sum
			sum, lost = next, lost+(sum-(next-part))+(product-part)+math.FMA(a, b, -product)
		}
		add(w[0], hi[j])
		for k := 1; k < len(w) && k <= j; k++ {
			add(-w[k], hi[j-k])
			lost -= w[k] * lo[j-k]
		}
		hi[j] = sum + lost
		lo[j] = lost - (hi[j] - sum)
	}
	return hi[len(before):]
}

// kinds pairs each constructor with its definition.
var kinds = []struct {
	build  func(w ...float64) filter.Filter
	direct func(w, x []float64) []float64
}{
	{filter.Causal, func(w, x []float64) []float64 { return recurrence(w, x, nil) }},
	{filter.Anticausal, func(w, x []float64) []float64 { return reversed(recurrence(w, reversed(x), nil)) }},
	{filter.Symmetric, func(w, x []float64) []float64 { return reversed(recurrence(w, reversed(recurrence(w, x, nil)), nil)) }},
}

// agree compares relative to the largest wanted value.
func agree(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	gap, size := floats.Distance(got, want, math.Inf(1)), floats.Norm(want, math.Inf(1))
	if floats.HasNaN(got) || floats.HasNaN(want) || !(gap <= tolerance*size) {
		t.Fatalf("%s: off by %.2g of the largest value", what, gap/size)
	}
}

func againstPadding(t *testing.T, w []float64, lengths []int, pad int, tolerance float64) {
	t.Helper()
	for _, kind := range kinds {
		f := kind.build(w...)
		for _, n := range lengths {
			x := noise(n)
			for _, b := range boundaries {
				agree(t, fmt.Sprint(f, ", ", b, ", length ", n), f.Apply(x, b), kind.direct(w, padded(x, b, pad))[pad:pad+n], tolerance)
			}
		}
	}
}

func TestEveryOrderAndBoundaryMatchesALongPaddedRecurrence(t *testing.T) {
	for name, w := range map[string][]float64{
		"order 1": withPoles(0.9), "order 2": withPoles(0.6 + 0.7i), "order 3": withPoles(-0.8, 0.5+0.2i),
		"order 4": withPoles(0.1+0.9i, -0.3, 0.7), "order 5": withPoles(0.9, 0.8+0.3i, -0.5+0.5i),
		"order 8": withPoles(0.9, -0.2, 0.8+0.3i, -0.5+0.5i, 0.7i), "last weight zero": {2, -0.5, 0}, "no feedback": {3, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			againstPadding(t, w, []int{1, 2, 3, 7, 16, 17, 100, 512, 513, 4096, 4097, 17000}, 800, 1e-12)
		})
	}
}

func TestPolesNearTheCircleStayAccurateAcrossTiles(t *testing.T) {
	for name, w := range map[string][]float64{
		"one near 1": withPoles(0.9995), "three near 1": withPoles(0.999, 0.9991+0.001i),
		"five near 1": withPoles(0.99, 0.99, 0.99, 0.99, 0.99), "three near -1": withPoles(-0.999, -0.999, -0.999),
		"near 1 and far from it": withPoles(0.999, 0.999, 0.999, -0.5, 0.1), "narrow band": withPoles(0.5994+0.7992i, 0.5995+0.7991i),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			againstPadding(t, w, []int{3000, 20001}, 80000, 1e-11)
		})
	}
}

func transposed(values []float64, cols int) []float64 {
	rows, result := len(values)/cols, make([]float64, len(values))
	for i, v := range values {
		result[i%cols*rows+i/cols] = v
	}
	return result
}

// shapes are counts and lengths of lines: few and long, many and short, and those between.
var shapes = [][2]int{{1, 1}, {1, 9000}, {3, 70001}, {5000, 1}, {3001, 3}, {37, 50}, {130, 600}, {11, 4500}}

func TestRowsAndColumnsAreFilteredAsSignalsAre(t *testing.T) {
	const pad = 100
	w := withPoles(0.3 + 0.5i)
	for _, kind := range kinds {
		f := kind.build(w...)
		for _, shape := range shapes {
			count, n := shape[0], shape[1]
			x := noise(count * n)
			rows, columns := gpu.NewMatrix(count, n, x), gpu.NewMatrix(n, count, transposed(x, n))
			for _, b := range boundaries {
				var want []float64
				for line := range slices.Chunk(x, n) {
					want = append(want, kind.direct(w, padded(line, b, pad))[pad:pad+n]...)
				}
				what := fmt.Sprint(f, ", ", b, ", ", shape)
				agree(t, what+" rows", f.Rows(rows, b).Array().Slice(), want, 1e-13)
				agree(t, what+" columns", f.Columns(columns, b).Array().Slice(), transposed(want, n), 1e-13)
			}
		}
	}
}

func TestProloguesAndEpilogues(t *testing.T) {
	for _, w := range [][]float64{{1, -1}, withPoles(0.9, 0.8+0.3i, -0.5+0.5i)} {
		order := len(w) - 1
		for _, shape := range shapes {
			count, n := shape[0], shape[1]
			x, outputs := noise(count*n), noise(count*order)
			var forward, backward []float64
			for i := range count {
				line, edge := x[i*n:][:n], outputs[i*order:][:order]
				forward = append(forward, recurrence(w, line, edge)...)
				backward = append(backward, reversed(recurrence(w, reversed(line), reversed(edge)))...)
			}
			for i, want := range [][]float64{forward, backward} {
				f := kinds[i].build(w...)
				what := fmt.Sprint(f, ", ", shape)
				agree(t, what, f.ApplyFrom(x[:n], outputs[:order]), want[:n], 1e-12)
				rows := f.RowsFrom(gpu.NewMatrix(count, n, x), gpu.NewMatrix(count, order, outputs))
				agree(t, what+" rows", rows.Array().Slice(), want, 1e-12)
				columns := f.ColumnsFrom(gpu.NewMatrix(n, count, transposed(x, n)), gpu.NewMatrix(order, count, transposed(outputs, order)))
				agree(t, what+" columns", columns.Array().Slice(), transposed(want, n), 1e-12)
			}
		}
	}
}
