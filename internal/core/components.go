package core

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/internal/solve"
)

// UnitScale returns the power of 2 that brings f's largest coefficient near 1, so that squares stay in range.
func (f *Func) UnitScale(op string) float64 { return unitScale(f.peak(op)) }

func unitScale(size float64) float64 {
	_, exponent := math.Frexp(size)
	return mesh.Pow2(-min(max(exponent, -1000), 1000))
}

// Components returns the first k principal components about the mean, their variances, and each member's k scores.
// It needs only products with the members, so its memory does not grow with the square of anything.
func (f *Func) Components(op string, k int) (modes Func, variances []float64, scores *device.Data) {
	f.checkSpread(op)
	size := f.mesh.N * f.Width()
	if most := min(f.lastMember, size); k < 1 || k > most {
		panic(fault.New(op, fault.Invalid, "%d components were asked for; %d members of %d coefficients have from 1 to %d", k, f.Count(), size, most))
	}
	job := device.StartHeavy(op, 16*work(f.Count(), f.mesh.N, f.Width()*k), float64(f.data.Size()), f.data)
	scale, lengthScale := f.UnitScale(op), unitScale(math.Sqrt(f.mesh.Hi-f.mesh.Lo))
	centred, factors := f.matrix(job), f.isometry(lengthScale)
	centred.Minus, centred.Times = f.meanRow(job), job.Load(floats.ScaleTo(make([]float64, size), scale, factors))
	scoresOn := func(vectors []float64) engine.Factor {
		return engine.Factor{Rows: product(job, centred, engine.Factor{Rows: job.Load(vectors).Shaped(1, len(vectors)/size, size), Transposed: true})}
	}
	variances, vectors, err := solve.Dominant(size, k, func(vectors []float64) []float64 {
		return job.Keep(product(job, transposed(scoresOn(vectors)), centred)).Host(op)
	})
	fault.Check(op, err)
	// A mode of no variance is any function that is orthogonal to the rest, and need not be a mix of the members.
	continuity := f.Continuity()
	if !(variances[k-1] > 1e-20*variances[0]) {
		continuity = 0
	}
	for i := range variances {
		deviation := math.Sqrt(variances[i]/float64(f.lastMember)) / scale / lengthScale
		variances[i] = finite.Result(op, deviation*deviation)
	}
	for vector := range slices.Chunk(vectors, size) {
		floats.Scale(leadingSign(vector), vector)
	}
	scores = job.Keep(scoresOn(floats.ScaleTo(make([]float64, len(vectors)), 1/scale/lengthScale, vectors)).Shaped(1, f.Count()*k, 1))
	for vector := range slices.Chunk(vectors, size) {
		floats.Div(vector, factors)
		floats.Scale(lengthScale, vector)
	}
	return Computed(op, f.mesh, vectors, f.Width()).WithOutside(OutsideOf(f)).WithContinuity(continuity).WithCuts(f.hasCuts), variances, scores
}

// leadingSign returns the sign of the first entry that is about the largest, which rounding does not change.
func leadingSign(vector []float64) float64 {
	largest := floats.Norm(vector, math.Inf(1))
	return math.Copysign(1, vector[slices.IndexFunc(vector, func(v float64) bool { return math.Abs(v) >= 0.9937*largest })])
}
