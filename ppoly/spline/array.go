package spline

import (
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// LinearArray is [Linear] for samples that may be on the GPU. It runs where y lives, and if x increases, nothing crosses the bus.
func LinearArray(x, y gpu.Array, opts ...Option) (ppoly.Poly, error) {
	return interpolateArrays("spline.LinearArray", x, y, opts, byRule(engine.Linear))
}

// PchipArray is [Pchip] in the same way as [LinearArray].
func PchipArray(x, y gpu.Array, opts ...Option) (ppoly.Poly, error) {
	return interpolateArrays("spline.PchipArray", x, y, opts, byRule(engine.Pchip))
}

// AkimaArray is [Akima] in the same way as [LinearArray].
func AkimaArray(x, y gpu.Array, opts ...Option) (ppoly.Poly, error) {
	return interpolateArrays("spline.AkimaArray", x, y, opts, byRule(engine.Akima))
}

func interpolateArrays(op string, x, y gpu.Array, opts []Option, build method) (ppoly.Poly, error) {
	return fault.Try(op, func() ppoly.Poly {
		set := settingsOf(op, opts)
		return ppoly.Poly(build(arraysOf(op, device.Held(&x), device.Held(&y)).distinct(), set))
	})
}

func arraysOf(op string, x, y *device.Data) *samples {
	checkLength(op, x.Size(), "y", y.Size())
	checkCount(op, x.Size())
	s := &samples{op: op, count: 1, stored: y, lone: true, job: device.StartBeside(op, y, x)}
	if card := s.job.GPU(); card != nil {
		m, valid, err := card.MeshOn(s.job.Use(x))
		if s.job.Check(err); valid {
			s.mesh = m
			return s
		}
	}
	s.x = x.Host(op)
	return s.arranged(nil)
}
