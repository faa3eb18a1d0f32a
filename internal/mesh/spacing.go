package mesh

import "math"

const (
	// fewCells is the length below which a mesh gives no evidence of being meant as even, and is cheap as it is.
	fewCells = 16
	// fewRoundings is how many roundings may have moved a breakpoint that was computed from its index.
	fewRoundings = 3
	// maxRoundingShare and maxDriftShare are the parts of a cell that rounding, and its accumulation, may be blamed for.
	maxRoundingShare = 1.0 / 4
	maxDriftShare    = 1.0 / 64
)

// Spacing describes a mesh that is even to the rounding of its own breakpoints, however coarse that is beside a cell.
// Such a mesh may be an UnevenList: only convolution gains by taking its cells as equal.
type Spacing struct {
	mesh     *Mesh
	step     float64
	rounding float64
	slack    float64 // how far rounding may have moved a breakpoint
	drifts   bool    // the slack has accumulated, as in a running sum
}

// Spacing reports whether m, which has cells, is even to rounding.
func (m *Mesh) Spacing() (Spacing, bool) { return m.spacing(0) }

// spacing is Spacing for breakpoints that are known to be uncertain by so much more.
func (m *Mesh) spacing(uncertainty float64) (Spacing, bool) {
	s := Spacing{mesh: m, step: (m.Hi - m.Lo) / float64(m.N)}
	if m.Kind == Dyadic {
		return s, true
	}
	s.rounding = m.rounding()
	s.slack = min(fewRoundings*s.rounding+uncertainty, maxRoundingShare*s.step)
	if m.Kind != UnevenList {
		return s, true
	}
	if m.N < fewCells || math.Abs(m.Width(0)-s.step) > s.slack {
		return s, false
	}
	drift, jitter := strays(m.N, m.Break)
	if jitter > s.slack || drift > s.slack+s.driftLimit() {
		return s, false
	}
	s.drifts, s.slack = drift > s.slack, max(s.slack, drift)
	return s, true
}

// driftLimit bounds how far a running sum bends away from a line. It bends only where it crosses a power of two, as its
// step then rounds differently. Where rounding is coarse, so much drift would rather be a clock that wanders.
func (s Spacing) driftLimit() float64 {
	if s.rounding > maxJitter*s.step {
		return 0
	}
	return min(float64(s.mesh.N)*s.rounding/4, maxDriftShare*s.step)
}

// strays returns how far the points at(0), …, at(n) lie from even ones between the same ends, and how far their
// distances are from equal.
func strays(n int, at func(i int) float64) (drift, jitter float64) {
	lo := at(0)
	step, left := (at(n)-lo)/float64(n), lo
	for i := 1; i <= n; i++ {
		x := at(i)
		drift, jitter = max(drift, math.Abs(x-lo-float64(float64(i)*step))), max(jitter, math.Abs(x-left-step))
		left = x
	}
	return drift, jitter
}

// stepSlack returns how far the step may be from the one that was meant, if the mesh is a running sum, and otherwise 0.
// Between two powers of two a running sum does not bend, but every addition rounds the same way.
func (s Spacing) stepSlack() float64 {
	const fewChanges = 4
	m := s.mesh
	if m.N < fewCells || m.Kind == Dyadic {
		return 0
	}
	for i, changes := 1, 0; i < m.N && !s.drifts; i++ {
		if m.Width(i) != m.Width(i-1) {
			if changes++; changes > min(fewChanges, m.N/fewCells) {
				return 0
			}
		}
	}
	// One that was moved to the origin still shows its rounding, as the last bit of its width.
	if unit := lastBit(m.Width(m.N / 2)); unit <= maxSumRoundingShare*s.step {
		return max(s.rounding, unit) / 2
	}
	return s.rounding / 2
}
