// Package scatter differentiates and interpolates values on scattered points in one to three dimensions, and has the
// monomials that this is built on.
//
//	cloud := ppoly.Must(scatter.NewCloud(x, y))
//	laplacian := ppoly.Must(cloud.Derivative(scatter.Laplacian(2), scatter.Order(4)))
//	curvature := laplacian.Apply(heights)
//
// The method is discretisation-corrected particle strength exchange (DC-PSE). Each point weighs its nearest neighbours
// by a Gaussian times a polynomial, which one small solve chooses so that the result is exact on all monomials up to a
// degree. Large clouds are solved on every core, or on the GPU.
//
// Calls that take points return errors; the rest panic with a *ppoly.Error on misuse.
package scatter

import "github.com/piecewisepoly/piecewise/internal/base/fault"

var axisNames = [...]string{"x", "y", "z"}

func checkRange(op, name string, n, least, most int) {
	if n < least {
		panic(fault.New(op, fault.Invalid, "%s is %d; it must be at least %d", name, n, least))
	}
	if n > most {
		panic(fault.New(op, fault.TooLarge, "%s is %d; the limit is %d", name, n, most))
	}
}
