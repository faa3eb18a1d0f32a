// Package option implements the optional arguments of every public package.
//
// A package declares `type Option option.Of[settings]`, makes values with [New], and reads them with [Apply].
package option

import (
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Of is an option that changes settings of type S. The zero value changes nothing.
type Of[S any] struct {
	name    string
	set     func(op string, s *S)
	takers  []string
	decides string
}

// New returns an option that every call of its package takes. set panics in the name of op if the value is invalid.
func New[S any](name string, set func(op string, s *S)) Of[S] { return Of[S]{name: name, set: set} }

// Only returns the option restricted to these operations.
func (o Of[S]) Only(ops ...string) Of[S] {
	o.takers = ops
	return o
}

// Deciding returns the option as one of several that decide the same thing, of which a call may have just one.
// Without it, options are applied in order, and the last wins.
func (o Of[S]) Deciding(what string) Of[S] {
	o.decides = what
	return o
}

// declared matches the types that are declared as an Of[S].
type declared[S any] interface {
	~struct {
		name    string
		set     func(op string, s *S)
		takers  []string
		decides string
	}
}

// Apply applies the options of a call to s. It skips zero options, and panics on one that op does not take.
func Apply[S any, O declared[S]](op string, s *S, opts []O) {
	for i := range opts {
		o := Of[S](opts[i])
		if o.set == nil {
			continue
		}
		if o.takers != nil && !slices.Contains(o.takers, op) {
			panic(fault.New(op, fault.Invalid, "the option %s applies only to %s", o.name, strings.Join(o.takers, " and ")))
		}
		for _, other := range opts[:i] {
			if earlier := Of[S](other); o.decides != "" && earlier.decides == o.decides {
				panic(fault.New(op, fault.Invalid, "the options %s and %s both decide %s", earlier.name, o.name, o.decides))
			}
		}
		o.set(op, s)
	}
}
