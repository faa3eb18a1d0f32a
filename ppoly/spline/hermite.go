package spline

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Linear returns the broken line through the samples. No option applies to it.
func Linear(x, y []float64, opts ...Option) (ppoly.Poly, error) {
	return interpolate("spline.Linear", x, y, nil, opts, func(s *samples, _ settings) ppoly.Poly {
		return assemble(s.op, s.mesh, 1, 1, func(rows []float64, from int) float64 {
			for i := range len(rows) / 2 {
				left, right := s.y[from+i]/2, s.y[from+i+1]/2
				rows[2*i], rows[2*i+1] = left+right, right-left
			}
			return largest(rows)
		})
	})
}

// Hermite returns the piecewise cubic that has the value y[i] and the derivative slopes[i] at x[i].
// No option applies to it.
func Hermite(x, y, slopes []float64, opts ...Option) (ppoly.Poly, error) {
	return interpolate("spline.Hermite", x, y, &column{"slopes", slopes}, opts, func(s *samples, _ settings) ppoly.Poly {
		return s.withSlopes(func(i int) float64 { return s.third[i] })
	})
}

func interpolate(op string, x, y []float64, third *column, opts []Option, build func(*samples, settings) ppoly.Poly) (ppoly.Poly, error) {
	return fault.Try(op, func() ppoly.Poly {
		set := settingsOf(op, opts)
		return build(samplesOf(op, x, y, third), set)
	})
}

// withSlopes returns the piecewise cubic through the samples with the given slope at each.
func (s *samples) withSlopes(slope func(i int) float64) ppoly.Poly {
	return assemble(s.op, s.mesh, 3, 2, func(rows []float64, from int) float64 {
		slopes := make([]float64, len(rows)/4+1)
		for i := range slopes {
			slopes[i] = slope(from + i)
		}
		return hermiteRows(rows, s.x[from:], s.y[from:], slopes)
	})
}

// hermiteRows writes the Legendre rows of the cubics with these values and slopes, and returns a bound on them.
func hermiteRows(rows, x, y, slopes []float64) (bound float64) {
	x, y = x[:len(slopes)], y[:len(slopes)]
	for i := 1; i < len(slopes); i++ {
		width, halfRise := x[i]-x[i-1], (y[i]-y[i-1])/2
		quadratic := width * (slopes[i] - slopes[i-1]) * (1.0 / 12)
		cubic := (width*(slopes[i]+slopes[i-1]) - 4*halfRise) * (1.0 / 20)
		mean, linear := y[i-1]+halfRise-quadratic, halfRise-cubic
		row := rows[4*i-4 : 4*i : 4*i]
		row[0], row[1], row[2], row[3] = mean, linear, quadratic, cubic
		// Squares cost less than absolute values, and core.FromData looks at the rows itself if the bound overflows.
		bound += mean*mean + linear*linear + (quadratic*quadratic + cubic*cubic)
	}
	const underflow = 1e-150
	return math.Sqrt(bound)*(1+1e-9) + underflow
}
