package spline

import (
	"iter"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// groups yields the range of samples at each distinct x.
func (s *samples) groups() iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for from, to := 0, 0; from < len(s.x); from = to {
			for to < len(s.x) && s.x[to] == s.x[from] {
				to++
			}
			if !yield(from, to) {
				return
			}
		}
	}
}

// pooled returns one sample for each x, with the weighted mean of the values there and the sum of their weights.
// That changes the sum of squared residuals only by a constant.
func (s *samples) pooled() *samples {
	if s.repeat == 0 {
		return s
	}
	var x, y, weights []float64
	for from, to := range s.groups() {
		mean, total := 0.0, 0.0
		for i := from; i < to; i++ {
			if w := s.weight(i); w > 0 {
				total += w
				mean += w / total * (s.y[i] - mean)
			}
		}
		if !finite.All(mean, total) {
			panic(fault.New(s.op, fault.TooLarge, "the samples at x = %v overflow float64 together; scale y or the weights down", s.x[from]))
		}
		x, y, weights = append(x, s.x[from]), append(y, mean), append(weights, total)
	}
	if len(x) < 2 {
		panic(fault.New(s.op, fault.Invalid, "a spline needs at least 2 distinct x, and all %d are %v", len(s.x), x[0]))
	}
	return samplesOf(s.op, x, y, &column{"weights", weights})
}

// replicates is what pooling hides from cross-validation.
type replicates struct {
	count   float64 // of samples beyond the first at each x
	copies  float64 // how many of those are at an x whose values are all the same
	squares float64 // Σ w·(y − the mean at its x)², in the smoother's units
}

func (p *smoother) replicatesIn(all *samples) (r replicates) {
	if all.repeat == 0 {
		return r
	}
	group := 0
	for from, to := range all.groups() {
		r.count += float64(to - from - 1)
		if y := all.y[from:to]; slices.Min(y) == slices.Max(y) {
			r.copies += float64(to - from - 1)
		}
		for i := from; i < to; i++ {
			residual := (all.y[i] - p.samples.y[group]) / p.yUnit
			r.squares += all.weight(i) / p.wUnit * residual * residual
		}
		group++
	}
	return r
}

// withoutCopies counts equal values at one x as one sample. A single record entered twice would otherwise prove that
// there is no noise, and the best score would be that of interpolation.
func (r replicates) withoutCopies() replicates {
	return replicates{count: r.count - r.copies, squares: r.squares}
}
