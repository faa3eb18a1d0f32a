package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

const (
	// maxJumps bounds the jumps of a user's function. It allows rounding to cents with a standard deviation of 100.
	maxJumps = 1 << 18
	// Once a fit has found manyJumps, they are counted, which is far quicker than fitting up to the limit.
	manyJumps = maxJumps / 64
	// cellsPerJump is what a fit may spend on each.
	cellsPerJump = 4
)

// A jump is a step of a function between two neighbouring float64 values.
type jump struct{ before, after, height float64 }

// findJump looks between lo and hi for a jump of at least the given height, by following the half in which g changes
// more. That takes one value of g for each halving, where a fit would take two cells.
func findJump(g func(float64) float64, lo, hi, least float64) (jump, bool) {
	a, b, left, right := lo, hi, g(lo), g(hi)
	for math.Abs(right-left) > least && inRange(right-left) {
		if rank(b)-rank(a) <= 1 {
			return jump{a, b, math.Abs(right - left)}, standsOut(g, a, b)
		}
		middle := unrank(rank(a)+(rank(b)-rank(a))/2) + 0
		if b-a > epsilon*(hi-lo) && a < a+(b-a)/2 && a+(b-a)/2 < b {
			middle = a + (b-a)/2
		} else if middle == a || middle == b { // the two zeros
			return jump{a, b, math.Abs(right - left)}, standsOut(g, a, b)
		}
		if y := g(middle); math.Abs(y-left) >= math.Abs(right-y) {
			b, right = middle, y
		} else {
			a, left = middle, y
		}
	}
	return jump{}, false
}

// hasTooManyJumps reports whether g has more than maxJumps jumps between the places, which ascend. Those count that are
// higher than least, which takes the size of g nearby.
func hasTooManyJumps(g func(float64) float64, places []float64, least func(size float64) float64) bool {
	var pending [][2]float64
	for i, hi := range places[1:] {
		pending = append(pending, [2]float64{places[i], hi})
	}
	// split leaves what lies on either side of a jump pending, or all of a stretch in which it finds none.
	split := func(lo, hi float64) int {
		j, found := findJump(g, lo, hi, least(math.Abs(g(lo))))
		if !found {
			pending = append(pending, [2]float64{lo, hi})
			return 0
		}
		pending = append(pending, [2]float64{lo, j.before}, [2]float64{j.after, hi})
		return 1
	}
	// A search fails where the changes of g cancel, so a stretch is given up only if it fails on each of some unequal parts.
	shares := [...]float64{0, 0.13, 0.29, 0.47, 0.61, 0.83, 1}
	count := 0
	for len(pending) > 0 && count <= maxJumps {
		rest := len(pending) - 1
		lo, hi, before := pending[rest][0], pending[rest][1], count
		pending = pending[:rest]
		for k, share := range shares[1:] {
			count += split(lo+shares[k]*(hi-lo), min(lo+share*(hi-lo), hi))
		}
		if count == before {
			pending = pending[:rest]
		}
	}
	return count > maxJumps
}

func tooManyJumps(op string) error {
	return fault.New(op, fault.NoConvergence, "the function has too many jumps: the limit is %d", maxJumps)
}

// standsOut reports whether the step of g between two neighbouring float64 values is a jump. Where g is only steep or
// noisy, the steps beside it are about as large.
func standsOut(g func(float64) float64, a, b float64) bool {
	const neighbours = 8
	step := math.Abs(g(b) - g(a))
	for _, side := range [2][2]float64{{a, math.Inf(-1)}, {b, math.Inf(1)}} {
		x, y := side[0], g(side[0])
		for range neighbours {
			x = math.Nextafter(x, side[1])
			next := g(x)
			if inRange(next-y) && 4*math.Abs(next-y) > step && math.Abs(next-y) < 4*step {
				return false
			}
			y = next
		}
	}
	return true
}
