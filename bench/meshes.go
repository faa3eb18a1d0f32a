package main

import (
	"fmt"
	"slices"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func init() {
	rows = append(rows, unevenAbs(oneThread, 20), unrelatedAdd(oneThread, 20), unevenAbs(allCores, 24), unrelatedAdd(allCores, 24))
}

// unevenNoise returns cubics around zero on a mesh of [0, 1] that depends on the seed, and what the peer needs of them.
func unevenNoise(seed uint64, logCells int) (f ppoly.Poly, breaks, powers []float64) {
	cells := 1 << logCells
	breaks, powers = random(seed, cells+1), random(seed+1, 4*cells)
	for i, jitter := range breaks {
		breaks[i] = (float64(i) + 0.95*jitter) / float64(cells)
	}
	breaks[0], breaks[cells] = 0, 1
	for i, p := range powers {
		powers[i] = float64(1+i%4) * (p - 0.5) // so that most cells change sign
	}
	return ppoly.Must(ppoly.FromBreaks(breaks, slices.AppendSeq(make([][]float64, 0, cells), slices.Chunk(powers, 4)))), breaks, powers
}

// remeshingTrial compares a function on a new mesh by its values at random points.
func remeshingTrial(peer string, operation func() ppoly.Poly, inputs ...[]float64) trial {
	result, xs := operation(), points(sampleSize, false)
	moved := result.Len() * (result.Degree() + 2)
	for _, input := range inputs {
		moved += len(input)
	}
	return trial{
		run: func() { result = operation() }, answer: func() []float64 { return result.Batch(xs) },
		peer: "meshes." + peer, inputs: append(inputs, xs), valuesMoved: moved,
	}
}

func unevenAbs(where place, logCells int) row {
	return row{where, fmt.Sprintf("Abs, 2^%d uneven cubic cells", logCells), func() trial {
		f, breaks, powers := unevenNoise(11, logCells)
		return remeshingTrial("absolute", f.Abs, breaks, powers)
	}}
}

func unrelatedAdd(where place, logCells int) row {
	return row{where, cubicWork("Add", logCells) + " on unrelated meshes", func() trial {
		f, breaksF, powersF := unevenNoise(11, logCells)
		g, breaksG, powersG := unevenNoise(13, logCells)
		return remeshingTrial("add", func() ppoly.Poly { return f.Add(g) }, breaksF, powersF, breaksG, powersG)
	}}
}
