package fault

import "errors"

// NoConvergence is the kind of failure of an iteration that did not reach its tolerance.
var NoConvergence = errors.New("no convergence") //nolint:revive,staticcheck // named like the other kinds
