package mesh

import "math"

// Reach returns the ends of a mesh with cells, each moved outward as far as a point still counts as that end, rounded
// another way. The rule is that of sameBreak.
func (m *Mesh) Reach() (lo, hi float64) {
	slack := func(end, width float64) float64 {
		return max(min(fewUlps*math.Abs(end), width/8), min(fewUlps*m.scale(), maxJitter*width))
	}
	return max(m.Lo-slack(m.Lo, m.Width(0)), -math.MaxFloat64), min(m.Hi+slack(m.Hi, m.Width(m.N-1)), math.MaxFloat64)
}
