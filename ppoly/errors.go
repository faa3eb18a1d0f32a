package ppoly

import (
	"errors"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Error is the type of every error that this module returns or panics with. Its field Op names the operation, and Err
// the cause, which [errors.Is] matches with one of the kinds below or with an error of the operating system.
type Error = fault.Error

// The kinds of [Error].
var (
	// ErrInvalid means that an argument makes no sense: ragged rows, a NaN, a negative power.
	ErrInvalid = fault.Invalid
	// ErrTooLarge means that a result would pass a limit: degree 255, level ±960, cell index ±2^53, half of the
	// machine's memory, or the range of float64.
	ErrTooLarge = fault.TooLarge
	// ErrDamaged means that stored bytes are cut short, altered or of another format.
	ErrDamaged = fault.Damaged
	// ErrDevice means that the GPU is missing or has failed.
	ErrDevice = fault.Device
	// ErrOutOfMemory means that the GPU is full. Existing values are intact, and work can go on.
	ErrOutOfMemory = fault.OutOfMemory
	// ErrNoConvergence means that a tolerance was out of reach, as it is for a function with a pole, with noise or
	// with endless oscillation. The message says where.
	ErrNoConvergence = fault.NoConvergence
)

// Must returns v, and panics with an [*Error] if err is not nil. It suits a notebook's top-level variables:
//
//	var f = ppoly.Must(ppoly.New(piece, rows))
func Must[T any](v T, err error) T {
	if err == nil {
		return v
	}
	if own := (*Error)(nil); errors.As(err, &own) && own.Error() == err.Error() {
		panic(own)
	}
	panic(&Error{Op: "Must", Err: err})
}

// Try runs f and returns the [*Error] that it panics with, or nil. Any other panic passes through.
func Try(f func()) error { return fault.Catch(f) }
