package approx

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// searchIfFlat looks further before it believes a survey that found only a constant. A feature that is narrow beside
// the interval mostly lies near 0, the centre or an end, so it samples at distances of every size from those.
func (r *run) searchIfFlat() {
	if len(r.surveyed) == 0 {
		return
	}
	level, slack := r.surveyed[0].y, max(max(r.Tolerance, leastTolerance)*r.size, tiny)
	for _, s := range r.surveyed {
		if math.Abs(s.y-level) > slack {
			return
		}
	}
	lo, hi := r.Mesh.Lo, r.Mesh.Hi
	look := func(x float64) {
		if !(lo < x && x < hi) {
			return
		}
		// A formula may well be 0/0 so close to 0 or an end.
		if y := r.formula.at(x); math.Abs(y-level) > slack && math.Abs(y) <= largestValue && x != r.Mesh.Break(r.Mesh.Find(x)) {
			r.surveyed = append(r.surveyed, sample{x, r.at(x, 0)})
		}
	}
	const ratio = 1.02
	anchors := []float64{lo, hi}
	if middle := mesh.Middle(lo, hi); middle != 0 {
		anchors = append(anchors, middle)
	}
	if lo < 0 && hi > 0 {
		anchors = append(anchors, 0)
	}
	for _, anchor := range anchors {
		nearest := max(eps*math.Abs(anchor), 1e-30*min(hi-lo, 1), narrowest)
		for distance := (hi - lo) / 32; distance >= nearest; distance /= ratio { // further out the survey is as dense
			look(anchor - distance)
			look(anchor + distance)
		}
	}
	sortSamples(r.surveyed)
}
