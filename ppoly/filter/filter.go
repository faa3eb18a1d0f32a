// Package filter runs recursive (IIR) filters along signals and along the rows or columns of matrices, with exact
// boundaries. Large work uses every core, or the GPU.
//
// Misuse and device failures panic with a *ppoly.Error, which ppoly.Try turns into an error.
package filter

import (
	"fmt"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/ppoly/filter/internal/recursion"
)

// Filter is a linear recursive filter. It is immutable, and safe to share between goroutines.
// The zero value is not a filter, and applying it panics.
type Filter struct {
	_        [0]func() // == would compare identity, not weights
	design   *recursion.Filter
	reversed bool
	text     string
}

func build[T any](name string, design func(T) (*recursion.Filter, error), argument T) Filter {
	d, err := design(argument)
	fault.Check("filter."+name, err)
	return Filter{design: d, text: fmt.Sprint(name, " ", argument)}
}

// Causal returns the filter that runs from the first sample to the last,
//
//	y[j] = w[0]·x[j] − w[1]·y[j−1] − … − w[r]·y[j−r].
//
// It panics unless the order r is 1 to 8 and the weights are finite. The filter need not be stable: Causal(1, -1) is the
// running sum.
func Causal(w ...float64) Filter { return build("Causal", recursion.OneSided, w) }

// Anticausal is like [Causal], and runs from the last sample to the first:
//
//	y[j] = w[0]·x[j] − w[1]·y[j+1] − … − w[r]·y[j+r].
func Anticausal(w ...float64) Filter {
	f := build("Anticausal", recursion.OneSided, w)
	f.reversed = true
	return f
}

// Symmetric returns [Causal] followed by [Anticausal], with the same weights, which shifts no feature of the signal.
// The boundary holds for the pair: the second pass sees what the first gives beyond the ends.
// It panics as Causal does, and also unless the filter is stable.
func Symmetric(w ...float64) Filter { return build("Symmetric", recursion.Symmetric, w) }

// Gaussian returns an approximate Gaussian blur whose standard deviation is sigma samples, at a cost that does not
// grow with sigma. It is Deriche's filter of order 4: its response is symmetric, sums to 1, and is within 0.1% of the
// peak from the sampled Gaussian, with tails that dip slightly below zero. It panics unless sigma is from 0 to 1e8.
func Gaussian(sigma float64) Filter { return build("Gaussian", recursion.Gaussian, sigma) }

// bsplines holds the prefilters by degree.
var bsplines sync.Map

// BSpline returns the prefilter that turns samples x into the coefficients c of the spline through them,
//
//	x[j] = Σ c[k]·β(j − k),
//
// where β is the centred B-spline of the given degree. It panics unless that is 2 to 5.
//
// With Periodic, Mirror and Reflect, the coefficients go on beyond the ends as the samples do. With Zero and Clamp they
// do not, so pad the samples to get those outside.
func BSpline(degree int) Filter {
	f, ok := bsplines.Load(degree)
	if !ok {
		f, _ = bsplines.LoadOrStore(degree, build("BSpline", recursion.BSpline, degree))
	}
	return f.(Filter)
}

// String returns the kind of filter and what it was made from.
func (f Filter) String() string { return f.text }

var runningSum = sync.OnceValue(func() Filter { return Causal(1, -1) })
