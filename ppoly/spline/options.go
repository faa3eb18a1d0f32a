package spline

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/base/option"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Option adjusts a constructor. Each says which ones it applies to; giving it to another is an error, and so is giving
// two that decide the same thing.
type Option option.Of[settings]

type settings struct {
	ends      endCondition
	endSlopes [2]float64
	weights   *column
	degree    *int
	lambda    *float64
	report    *Smoothing
}

type endCondition int

const (
	notAKnot endCondition = iota
	natural
	clamped
	periodic
)

// The constructors that have options.
const (
	opCubic  = "spline.Cubic"
	opFit    = "spline.Fit"
	opSmooth = "spline.Smooth"
)

func endOption(name string, ends endCondition, slopes [2]float64) Option {
	return Option(option.New(name, func(op string, s *settings) {
		if !finite.All(slopes[:]...) {
			panic(fault.New(op, fault.Invalid, "the end slopes are %v and %v", slopes[0], slopes[1]))
		}
		s.ends, s.endSlopes = ends, slopes
	}).Only(opCubic).Deciding("the ends"))
}

// Natural gives [Cubic] a second derivative of zero at both ends.
func Natural() Option { return endOption("Natural", natural, [2]float64{}) }

// Clamped gives [Cubic] these slopes at the smallest and at the largest x.
func Clamped(left, right float64) Option {
	return endOption("Clamped", clamped, [2]float64{left, right})
}

// Periodic gives [Cubic] the same slope and second derivative at both ends. The samples there must be equal, to 1e-12
// of the largest. [ppoly.Poly.Periodic] repeats the result.
func Periodic() Option { return endOption("Periodic", periodic, [2]float64{}) }

// Weights makes [Fit] or [Smooth] count the squared residual of sample i w[i] times. For errors of standard deviation
// σ_i, use 1/σ_i². The default is 1. Fit takes a weight of zero, and Smooth does not.
func Weights(w []float64) Option {
	weights := &column{"weights", slices.Clone(w)}
	return Option(option.New("Weights", func(_ string, s *settings) { s.weights = weights }).Only(opFit, opSmooth).Deciding("the weights"))
}

// Degree sets the degree of [Fit]. The default is 3, or less where there are only two or three distinct x.
func Degree(n int) Option {
	return Option(option.New("Degree", func(op string, s *settings) {
		fault.Check(op, legendre.CheckDegree(n))
		s.degree = &n
	}).Only(opFit).Deciding("the degree"))
}

// Lambda sets the weight λ of roughness in [Smooth], from 0, which interpolates, to +Inf, which fits a straight line.
func Lambda(lambda float64) Option {
	return Option(option.New("Lambda", func(op string, s *settings) {
		if !(lambda >= 0) {
			panic(fault.New(op, fault.Invalid, "λ is %v; it must be 0 or more", lambda))
		}
		s.lambda = &lambda
	}).Only(opSmooth).Deciding("λ"))
}

// Report makes [Smooth] describe its result in dst, if it succeeds.
func Report(dst *Smoothing) Option {
	return Option(option.New("Report", func(_ string, s *settings) { s.report = dst }).Only(opSmooth).Deciding("where to report"))
}

func settingsOf(op string, opts []Option) (s settings) {
	option.Apply(op, &s, opts)
	return s
}
