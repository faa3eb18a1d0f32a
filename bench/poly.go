package main

import (
	"fmt"
	"slices"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func init() {
	rows = slices.Insert(rows, 0, // first, before the gigabyte arrays of other rows have grown the heap
		evaluate(onGPU, 27, 3, 10, ""), evaluate(onGPU, 27, 7, 10, ""), evaluate(onGPU, 27, 15, 10, ""),
		evaluate(onGPU, 27, 3, 20, ""), evaluate(onGPU, 27, 3, 10, sorted), evaluate(onGPU, 27, 7, 10, sorted),
		evaluate(onGPU, 27, 3, 20, sorted), evaluate(onGPU, 27, 7, 20, sorted), evaluate(onGPU, 27, 3, 10, fromHost),
		evaluate(onGPU, 27, 3, 10, fitted), evaluate(onGPU, 27, 3, 20, fitted), evaluate(onGPU, 27, 3, 10, uniform), evaluate(onGPU, 27, 3, 20, uneven),
		evaluate(onGPU, 27, 3, 20, poisson),
		evaluate(onGPU, 27, 3, 10, "").against("JAX", "jitted.evaluate"), evaluate(onGPU, 27, 3, 20, "").against("JAX", "jitted.evaluate"),
		binary(onGPU, "Add", 24, ppoly.Poly.Add), binary(onGPU, "Mul", 24, ppoly.Poly.Mul),
		unary(onGPU, "D", 24, ppoly.Poly.D), unary(onGPU, "Antiderivative", 24, ppoly.Poly.Antiderivative),
		unary(onGPU, "MulScalar", 24, func(f ppoly.Poly) ppoly.Poly { return f.MulScalar(3) }),
		unary(onGPU, "Upscale", 24, func(f ppoly.Poly) ppoly.Poly { return f.Upscale(1) }), unary(onGPU, "Cr", 24, ppoly.Poly.Cr),
		integral(onGPU, 16), unary(onGPU, "Antiderivative", 16, ppoly.Poly.Antiderivative),
		integral(onGPU, 24), dot(onGPU, 24), binary(onGPU, "Convolution", 20, ppoly.Poly.Convolution),

		evaluate(oneThread, 22, 3, 10, ""), evaluate(oneThread, 22, 3, 20, ""), evaluate(oneThread, 22, 3, 10, sorted),
		evaluate(oneThread, 22, 3, 10, fitted), evaluate(oneThread, 22, 3, 10, uniform), evaluate(oneThread, 22, 3, 10, uneven),
		integral(oneThread, 20), unary(oneThread, "Antiderivative", 20, ppoly.Poly.Antiderivative),
		binary(allCores, "Convolution", 16, ppoly.Poly.Convolution),
	)
}

// The variants of a row.
const (
	sorted   = ", sorted points"
	fromHost = ", host slice in and out"
	uniform  = ", uniform mesh"
	uneven   = ", uneven mesh"
	poisson  = ", random breakpoints"
	fitted   = ", NaN outside"
)

// function returns a random function that covers [0, 1], with its breakpoints and its rows in powers of t for the peer.
func function(seed uint64, degree, logCells int, variant string) (f ppoly.Poly, breaks, powers []float64) {
	cells := 1 << logCells
	if variant != uniform && variant != uneven && variant != poisson {
		variant = ""
	}
	breaks = shared(func() []float64 { return breakpoints(cells, variant) }, "breaks", cells, variant)
	powers = shared(func() []float64 { return random(seed, cells*(degree+1)) }, "powers", seed, cells, degree)
	return shared(func() ppoly.Poly {
		return ppoly.Must(ppoly.FromBreaks(breaks, slices.AppendSeq(make([][]float64, 0, cells), slices.Chunk(powers, degree+1))))
	}, "function", seed, cells, degree, variant), breaks, powers
}

func breakpoints(cells int, variant string) []float64 {
	breaks := random(2, cells+1)
	if variant == poisson {
		breaks[0], breaks[1] = 0, 1
		return slices.Sorted(slices.Values(breaks))
	}
	for i, jitter := range breaks {
		breaks[i] = float64(i) / float64(cells)
		if variant == uniform {
			breaks[i] = float64(i) * (1.1 / float64(cells))
		} else if variant == uneven && i > 0 && i < cells {
			breaks[i] += 0.95 * jitter / float64(cells)
		}
	}
	return breaks
}

func points(n int, inOrder bool) []float64 {
	xs := random(3, n)
	for i := 0; inOrder && i < n; i++ {
		xs[i] = (float64(i) + xs[i]) / float64(n)
	}
	return xs
}

func evaluate(where place, logPoints, degree, logCells int, variant string) row {
	work := fmt.Sprintf("evaluate 2^%d points, degree %d, 2^%d cells%s", logPoints, degree, logCells, variant)
	return row{where, work, func() trial {
		f, breaks, powers := function(1, degree, logCells, variant)
		if variant == fitted {
			f = f.AddScalar(0) // known only on its interval, as a fit is
		}
		xs := shared(func() []float64 { return points(1<<logPoints, variant == sorted) }, "points", logPoints, variant == sorted)
		t := trial{peer: "poly.evaluate", inputs: [][]float64{breaks, powers, xs}, valuesMoved: 2 * len(xs)}
		if variant == fromHost {
			t.peer = "poly.evaluate_from_host"
		}
		if where == onGPU && variant != fromHost {
			onDevice, values := gpu.NewArray(xs), gpu.Array{}
			t.run, t.answer = func() { values = f.BatchArray(onDevice) }, func() []float64 { return sample(len(xs), values.At) }
		} else {
			var values []float64
			t.run = func() { values = f.Batch(xs) }
			t.answer = func() []float64 { return sample(len(xs), func(i int) float64 { return values[i] }) }
		}
		return t
	}}
}

func cubicWork(name string, logCells int) string {
	return fmt.Sprintf("%s, 2^%d cubic cells", name, logCells)
}

func integral(where place, logCells int) row {
	return row{where, cubicWork("Integral", logCells), func() trial {
		f, breaks, powers := function(1, 3, logCells, "")
		var value float64
		return trial{
			run: func() { value = f.Integral() }, answer: func() []float64 { return []float64{value} },
			peer: "poly.integral", inputs: [][]float64{breaks, powers}, valuesMoved: len(powers),
		}
	}}
}

func dot(where place, logCells int) row {
	return row{where, cubicWork("Dot", logCells), func() trial {
		f, breaks, powersF := function(1, 3, logCells, "")
		g, _, powersG := function(5, 3, logCells, "")
		var value float64
		return trial{
			run: func() { value = f.Dot(g) }, answer: func() []float64 { return []float64{value} },
			peer: "poly.dot", inputs: [][]float64{breaks, powersF, powersG}, valuesMoved: 2 * len(powersF),
		}
	}}
}

func unary(where place, name string, logCells int, operation func(ppoly.Poly) ppoly.Poly) row {
	return row{where, cubicWork(name, logCells), func() trial {
		f, breaks, powers := function(1, 3, logCells, "")
		return polyTrial(name, func() ppoly.Poly { return operation(f) }, breaks, powers)
	}}
}

func binary(where place, name string, logCells int, operation func(f, g ppoly.Poly) ppoly.Poly) row {
	return row{where, cubicWork(name, logCells), func() trial {
		f, breaks, powersF := function(1, 3, logCells, "")
		g, _, powersG := function(5, 3, logCells, "")
		return polyTrial(name, func() ppoly.Poly { return operation(f, g) }, breaks, powersF, powersG)
	}}
}

// polyTrial compares a resulting function by its values at the middles of a sample of cells.
func polyTrial(peer string, operation func() ppoly.Poly, breaks []float64, operands ...[]float64) trial {
	result := operation()
	return trial{
		run: func() { result = operation() },
		answer: func() []float64 {
			return result.Batch(sample(result.Len(), func(i int) float64 { return (result.Break(i) + result.Break(i+1)) / 2 }))
		},
		peer: "poly." + peer, inputs: append([][]float64{breaks}, operands...),
		valuesMoved: len(operands)*len(operands[0]) + result.Len()*(result.Degree()+1),
	}
}
