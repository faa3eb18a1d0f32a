package dist

import (
	"math"
	"strconv"
)

const (
	// roundingStep is the largest step, as a share of a function's size, that may be its rounding. Steps that are coarser
	// than float32's are meant.
	roundingStep = 1e-7
	// faintStair is the probability of a stair below which a density in its place is as accurate as any result of Map.
	faintStair = 1e-10
)

// meantStep looks at the stair of g in the middle of [lo, hi], where its steps are small enough to be rounding. It returns
// the height of the step that ends the stair if that is meant, as those of floor are on a range of 1e7, and otherwise 0.
func (s *survey) meantStep(lo, hi float64) float64 {
	x := lo + (hi-lo)/2
	level := s.g(x)
	isLevel := func(x float64) bool { return s.g(x) == level }
	if isLevel(lo) || isLevel(hi) {
		return 0
	}
	_, before := boundary(x, lo, isLevel)
	last, after := boundary(x, hi, isLevel)
	next := s.g(after)
	height := math.Abs(next - level)
	switch {
	case isFewFloats(before, last), !(height > fewFloats*epsilon*math.Abs(level)), isBinaryGrain(height, level):
		return 0
	case isShortDecimal(level) && isShortDecimal(next), s.mass(before, last) > faintStair && !isBinaryGrain(last-before, x):
		return height
	}
	return 0
}

// isBinaryGrain reports whether a step is one that binary arithmetic leaves, in values of the given size: a power of two
// that is too small for anyone to round to, or that is about the grain of a float32.
func isBinaryGrain(step, size float64) bool {
	exponent := math.Log2(step)
	if math.Abs(exponent-math.Round(exponent)) > 1e-3 || step == 1 {
		return false
	}
	share := step / math.Abs(size)
	return exponent < -10 || 0x1p-25 < share && share < 0x1p-21
}

// isShortDecimal reports whether x is a whole number, or has so few digits that chance would not give it.
func isShortDecimal(x float64) bool {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 11, 64), 64)
	return x == math.Trunc(x) || math.Abs(short-x) <= epsilon*math.Abs(x)
}
