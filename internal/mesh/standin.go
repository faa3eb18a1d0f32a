package mesh

import "math"

// maxMisfitShare is the part of a cell by which a running sum's rounded step may add up across the shorter operand.
const maxMisfitShare = 1.0 / 8

// StandIns are even meshes at the origin, on which two meshes that are even to rounding can be convolved.
type StandIns struct {
	A, B Mesh
	Sum  Mesh // where the result's cells belong
}

// refinement is an operand with each cell cut in parts.
type refinement struct {
	Spacing
	parts int
}

func (r refinement) cells() int        { return r.parts * r.mesh.N }
func (r refinement) fineStep() float64 { return r.step / float64(r.parts) }

// at returns fine breakpoint i.
func (r refinement) at(i int) float64 {
	cell, part := i/r.parts, i%r.parts
	if part == 0 {
		return r.mesh.Break(cell)
	}
	return r.mesh.Break(cell) + float64(float64(part)/float64(r.parts)*r.mesh.Width(cell))
}

// StandInsFor reports whether the two steps have a useful common divisor, to rounding, and float64 can hold the result's
// breakpoints.
func StandInsFor(a, b Spacing) (StandIns, bool) {
	// A short mesh is cheap to convolve as it is, which is exact.
	if max(a.mesh.N, b.mesh.N) < fewCells {
		return StandIns{}, false
	}
	fineA, fineB, step := sharedStep(a, b)
	if step <= 0x1p-53*max(math.Abs(a.mesh.Lo+b.mesh.Lo), math.Abs(a.mesh.Hi+b.mesh.Hi)) {
		return StandIns{}, false
	}
	var s StandIns
	var errA, errB, errSum error
	s.A, errA = Even(0, float64(fineA.cells())*step, a.mesh.N)
	s.B, errB = Even(0, float64(fineB.cells())*step, b.mesh.N)
	s.Sum, errSum = sumOfRefinements(fineA, fineB)
	return s, errA == nil && errB == nil && errSum == nil
}

// sharedStep refines a and b to one step, which is 0 if there is none.
//
// A value of the convolution sees only as much of the longer operand as the shorter covers, so the steps need to agree
// only over that length. The step is that of the operand which rounding could not have stretched to fit.
func sharedStep(a, b Spacing) (fineA, fineB refinement, step float64) {
	if a.step < b.step {
		fineB, fineA, step = sharedStep(b, a)
		return fineA, fineB, step
	}
	sums, stepSlackA, stepSlackB := float64(a.mesh.N+1)*float64(b.mesh.N+1), a.stepSlack(), b.stepSlack()
	for partsB := 1.0; partsB <= maxDenominator; partsB++ {
		partsA := math.Round(partsB * a.step / b.step)
		if !(partsA*float64(a.mesh.N)+partsB*float64(b.mesh.N) <= min(sums, MaxIndex)) {
			break
		}
		fineA, fineB = refinement{a, int(partsA)}, refinement{b, int(partsB)}
		long, short := fineA, fineB
		if long.cells() < short.cells() {
			long, short = short, long
		}
		cells, gap := float64(short.cells()), math.Abs(long.fineStep()-short.fineStep())
		limit := maxMisfitShare * long.fineStep()
		switch misfit := cells * gap; {
		case max(a.slack, b.slack) > maxRoundingShare*long.fineStep() && partsB > 1: // so fine a step would fit anything
			return fineA, fineB, 0
		case misfit > limit:
		case misfit <= short.slack:
			return fineA, fineB, long.fineStep()
		case misfit <= short.slack+long.slack:
			return fineA, fineB, short.fineStep()
		case gap <= stepSlackA/partsA && stepSlackA > stepSlackB:
			return fineA, fineB, fineB.fineStep()
		case gap <= stepSlackB/partsB:
			return fineA, fineB, fineA.fineStep()
		}
	}
	return fineA, fineB, 0
}

// sumOfRefinements returns the mesh of the convolution of two operands with one step.
func sumOfRefinements(a, b refinement) (Mesh, error) {
	n := a.cells() + b.cells()
	if !a.drifts && !b.drifts {
		m, err := Even(a.mesh.Lo+b.mesh.Lo, a.mesh.Hi+b.mesh.Hi, n)
		return m.computedAt(scaleOfSums(a.mesh, b.mesh)), err
	}
	// Of the pairs of breakpoints that meet, the middle one stands for all. A short kernel then leaves the result
	// beside the samples that it came from, however far those have drifted.
	m, err := fromFunc(n, func(k int) float64 {
		i := (max(0, k-b.cells()) + min(a.cells(), k)) / 2
		return a.at(i) + b.at(k-i)
	})
	return m.computedAt(scaleOfSums(a.mesh, b.mesh)), err
}
