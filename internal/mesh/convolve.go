package mesh

import "math"

// maxDenominator bounds the search for a step that divides two others.
const maxDenominator = 64

// EqualSteps refines a and b to one step, and returns the mesh of their convolution too. It reports false where the
// steps have no useful common divisor, or where the Sums mesh is the smaller by far.
func EqualSteps(a, b *Mesh) (fineA, fineB, sum Mesh, ok bool, err error) {
	if a.Kind == UnevenList || b.Kind == UnevenList {
		return fineA, fineB, sum, false, nil
	}
	sums := float64(a.N+1) * float64(b.N+1)
	if a.Kind == Dyadic && b.Kind == Dyadic {
		level := max(a.Level, b.Level)
		if cells := (a.Hi - a.Lo + b.Hi - b.Lo) * Pow2(level); Wasteful(cells, a.N+b.N) && cells > sums {
			return fineA, fineB, sum, false, nil
		}
		var errA, errB error
		fineA, errA = a.AtLevel(level)
		fineB, errB = b.AtLevel(level)
		first := fineA.First + fineB.First
		sum, err = NewDyadic(level, first, first+fineA.N+fineB.N)
		if a.Level != b.Level && (errA != nil || errB != nil || err != nil) {
			return fineA, fineB, sum, false, nil // too far from the origin for the finer level
		}
		return fineA, fineB, sum, true, err
	}
	partsA, partsB := commonStep(a, b)
	cellsA, cellsB := partsA*float64(a.N), partsB*float64(b.N)
	if partsA == 0 || cellsA+cellsB > sums {
		return fineA, fineB, sum, false, nil
	}
	fineA, fineB = *a, *b
	if partsA > 1 {
		fineA = evenly(a.Lo, a.Hi, int(cellsA)).simplest()
	}
	if partsB > 1 {
		fineB = evenly(b.Lo, b.Hi, int(cellsB)).simplest()
	}
	sum = evenly(a.Lo+b.Lo, a.Hi+b.Hi, fineA.N+fineB.N).simplest()
	for _, m := range []*Mesh{&fineA, &fineB, &sum} {
		if m.Kind == Uniform && !m.resolved() {
			return fineA, fineB, sum, false, nil
		}
	}
	return fineA, fineB, sum, true, nil
}

// commonStep returns in how many parts to cut the cells of two even meshes so that all have one width, or zeros.
func commonStep(a, b *Mesh) (partsA, partsB float64) {
	if a.Step < b.Step {
		partsB, partsA = commonStep(b, a)
		return partsA, partsB
	}
	lengthA, lengthB := a.Hi-a.Lo, b.Hi-b.Lo
	for partsB = 1; partsB <= maxDenominator; partsB++ {
		partsA = math.Round(partsB * a.Step / b.Step)
		cellsA, cellsB := partsA*float64(a.N), partsB*float64(b.N)
		// The longer mesh gives the more accurate step, and the shorter is checked against it.
		step, misfit := lengthA/cellsA, lengthB-cellsB*(lengthA/cellsA)
		if lengthB > lengthA {
			step, misfit = lengthB/cellsB, lengthA-cellsA*(lengthB/cellsB)
		}
		errorScale := min(lengthA, lengthB) * (a.scale()/lengthA + b.scale()/lengthB)
		if math.Abs(misfit) <= min(fewUlps*errorScale, maxJitter*step) {
			return partsA, partsB
		}
	}
	return 0, 0
}
