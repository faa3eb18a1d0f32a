//go:build !purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// streamed returns how many of the leading values the assembly takes.
func streamed(values []float64) int {
	if !hasVectors {
		return 0
	}
	return len(values) &^ (streamBlock - 1)
}

var streams = [...]func(out, a, b *float64, n int){
	fold.Neg: streamNeg, fold.Abs: streamAbs, fold.Sqrt: streamSqrt,
	fold.Add: streamAdd, fold.Sub: streamSub, fold.Mul: streamMul, fold.Div: streamDiv,
}

func operateVectors(op fold.Op, out, a, b []float64) (done int) {
	if done = streamed(out); done > 0 {
		streams[op](&out[0], &a[:done][0], &b[:done][0], done)
	}
	return done
}

func scaledAbsVectors(y []float64, scale float64, x []float64) (done int) {
	if done = streamed(x); done > 0 {
		streamScaledAbs(&y[:done][0], &x[0], done, scale)
	}
	return done
}

func weightedVectors(out, a, b []float64, ofA, ofB float64) (done int) {
	if done = streamed(out); done > 0 {
		streamWeighted(&out[0], &a[:done][0], &b[:done][0], done, ofA, ofB)
	}
	return done
}

func largestVectors(x []float64) (largest float64, done int) {
	var lanes [4]float64
	if done = streamed(x); done > 0 {
		streamLargest(&x[0], done, &lanes)
	}
	return max(lanes[0], lanes[1], lanes[2], lanes[3]), done
}

func addCompensatedVectors(sums, lost, x []float64) (done int) {
	if done = streamed(x); done > 0 {
		streamAddCompensated(&sums[:done][0], &lost[:done][0], &x[0], done)
	}
	return done
}

func sumVectors(x []float64) (sum float64, done int) {
	if done = streamed(x); done > 0 {
		sum = streamSum(&x[0], done)
	}
	return sum, done
}

// dotVectors carries the rounding error from run to run, so it may be given any length.
func dotVectors(x, y []float64, scale float64) (sum float64, done int) {
	var total rounding.Total
	done = streamed(x)
	y = y[:done]
	for i := 0; i < done; i += 2 * run {
		total.Add(streamDot(&x[i], &y[i], min(2*run, done-i), scale))
	}
	return total.Value(), done
}

func dotRowsVectors(sums *[rowsAcross]float64, rows []float64, stride int, v []float64) (done int) {
	if done = streamed(v); done > 0 {
		streamDotRows(&sums[0], &rows[:(rowsAcross-1)*stride+done][0], stride, &v[0], done)
	}
	return done
}

func addRowsVectors(sums, lost, rows []float64, stride int, factors *[rowsDown]float64) (done int) {
	if done = inFours(len(sums)); done > 0 {
		addRows(&sums[0], &lost[:done][0], &rows[:(rowsDown-1)*stride+done][0], stride, &factors[0], done)
	}
	return done
}

// leadingBelow returns a number of leading values that are all below the bound. More may be.
func leadingBelow(x []float64, bound float64) (count int) {
	if n := streamed(x); n > 0 {
		count = streamBelow(&x[0], n, bound)
	}
	return count
}
