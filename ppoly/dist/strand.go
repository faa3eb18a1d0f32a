package dist

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// levels reaches well past the least probability that float64 has, so that the faintest tail still shows its trend.
const levels = 384

// A strand follows a tail outwards: entry j is the place beyond which there is a probability of about 10⁻ʲ. It is NaN
// where the strand has nothing to say, and infinite once the tail has left the range of float64.
type strand [levels]float64

var blankStrand = func() (s strand) {
	for j := range s {
		s[j] = math.NaN()
	}
	return s
}()

// levelOf returns the level that is nearest a probability.
func levelOf(p float64) int { return int(clamp(math.Round(-math.Log10(p)), 0, levels)) }

// first returns the first level that has an entry.
func (s *strand) first() (j int) {
	for j < levels && math.IsNaN(s[j]) {
		j++
	}
	return j
}

// continueFrom replaces the entries from a level on by the trend of those before. Its steps grow or shrink in geometric
// progression, which is exact for a power, for an exponential, and for a power that ends at a bound.
func (s *strand) continueFrom(level int) {
	stride := min((level-1-s.first())/2, 4)
	if stride < 1 {
		copy(s[level:], blankStrand[:])
		return
	}
	a, b, c := s[level-1-2*stride], s[level-1-stride], s[level-1]
	root := 1 / float64(stride)
	ratio, step := math.Pow((c-b)/(b-a), root), 0.0
	for k := range stride {
		step += math.Pow(ratio, -float64(k))
	}
	switch step = (c - b) / step; {
	case !((c-b)/(b-a) > 0 && finite.All(ratio, step)):
		ratio, step = 0, 0
	case c/b > 0 && c/b < 1 && math.Abs(math.Log(c/b)/math.Log(b/a)-1) < 0.1: // a sum of steps would miss 0 by its rounding
		ratio = math.Pow(c/b, root)
		for j := level; j < levels; j++ {
			s[j] = s[j-1] * ratio
		}
		return
	}
	for j := level; j < levels; j++ {
		step *= ratio
		s[j] = s[j-1] + step
	}
}

// through returns the values of g along s. Where the places or the values run out of float64, it continues their trend.
func (s *strand) through(g func(float64) float64) strand {
	image, first := blankStrand, s.first()
	for j := first; j < levels; j++ {
		x := s[j]
		if j > first && x == s[j-1] {
			image[j] = image[j-1]
			continue
		}
		// Functions such as math.Pow lose their digits on the subnormal numbers.
		if j > first && (math.IsNaN(x) || x != 0 && math.Abs(x) < 0x1p-1022) {
			image.continueFrom(j)
			break
		}
		if finite.Is(x) {
			if image[j] = g(x); !math.IsInf(image[j], 0) {
				continue
			}
		}
		image.continueFrom(j)
		// An overflow may come by a leap that no trend foretells. It differs from a pole in holding beside x too.
		if x = clamp(x, -math.MaxFloat64, math.MaxFloat64); x != 0 && math.IsInf(g(x*(1-1e-9)), 0) {
			if j > first {
				x, _ = boundary(s[j-1], x, func(x float64) bool { return finite.Is(g(x)) })
			}
			if y := g(x); !(math.Abs(y) <= math.Abs(image[j])) {
				image[j] = y
			}
		}
		break
	}
	return image
}

// changes returns the levels at which a strand has a new place: its first few, and then one in a stride.
func (s *strand) changes(stride int) (found []int) {
	const few = 4
	for j := s.first(); j < levels; j++ {
		if n := len(found); n == 0 || s[j] != s[found[n-1]] && (n < few || j >= found[n-1]+stride) {
			found = append(found, j)
		}
	}
	return found
}
