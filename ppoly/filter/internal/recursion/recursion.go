// Package recursion holds the mathematics of recursive filters. It turns a filter into a well-conditioned state-space
// system, and a boundary into the initial state of each signal.
package recursion

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// doublings is how many powers A^(2^k) a filter keeps. That covers any length of signal. A filter counts as unstable
// if the last power is not negligible, which means a pole outside the unit circle or within 3e-13 of it.
const doublings = 49

// Filter is a System with what its boundaries need. It is immutable.
type Filter struct {
	system *engine.System
	powers []matrix  // of A, as in the system
	basis  []float64 // turns the last outputs, oldest first, into the state; nil if the filter is two-sided
}

// newFilter tabulates the powers of a after rounding it to float64, so that advancing the state by a whole block
// agrees with advancing it sample by sample.
func newFilter(a matrix, in, out []float64) *Filter {
	f := &Filter{system: &engine.System{Order: a.rows, In: in, Out: out}}
	power := matrixOf(a.rows, a.rounded()...)
	for k := range doublings {
		f.powers = append(f.powers, power)
		f.system.Powers = append(f.system.Powers, power.rounded()...)
		if f.system.Reach == 0 && power.vanished() {
			f.system.Reach = 1 << k
		}
		power = power.times(power)
	}
	return f
}

// Order returns the length of the state.
func (f *Filter) Order() int { return f.system.Order }

// TwoSided reports whether the filter runs in both directions.
func (f *Filter) TwoSided() bool { return f.system.TwoSided }

// Extended returns the recurrence for signals of n samples, extended without end by e.
//
// The initial state is Σ A^k·In·x[−1−k]. If x repeats after p samples, that is the sum over one period
// times I + A^p + A^2p + …. If A^k vanishes sooner, the sum ends there.
func (f *Filter) Extended(e engine.Extension, n int) (engine.Recurrence, error) {
	r := engine.Recurrence{System: f.system, Extension: e}
	if e == engine.Zeros {
		return r, nil
	}
	if r.Reach == 0 {
		return r, fault.Cause(fault.Invalid, "the filter has a pole on or outside the unit circle, "+
			"so its sum over an endless signal has no finite value; use the boundary Zero")
	}
	if r.Lead = min(e.Period(n), r.Reach); r.Lead < r.Reach {
		r.Start = f.power(r.Lead).geometricSum().rounded()
	}
	return r, nil
}

// Resumed returns the recurrence of a one-sided filter whose earlier outputs are given.
func (f *Filter) Resumed(outputs engine.Rows) engine.Recurrence {
	return engine.Recurrence{System: f.system, Given: outputs, Start: f.basis}
}

func (f *Filter) power(n int) matrix {
	product := identity(f.Order())
	for rest := uint(n); rest != 0; rest &= rest - 1 {
		product = product.times(f.powers[bits.TrailingZeros(rest)])
	}
	return product
}

// bothWays makes the filter two-sided, with the response out·A^|m|·In at distance m.
func (f *Filter) bothWays(out matrix) *Filter {
	s := f.system
	s.TwoSided, s.Out, f.basis = true, out.rounded(), nil
	s.Direct = -out.times(matrixOf(s.Order, s.In...)).rounded()[0] // both sides count the sample itself
	return f
}
