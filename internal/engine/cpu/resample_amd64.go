//go:build !purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// findVectors lists the leading cells that are cuts of the inner cells of a mesh with a formula, and counts them.
func (c *cuts) findVectors(width, from int, breaks []float64, source *mesh.Mesh) (done int) {
	n := inFours(len(breaks) - 1)
	if n == 0 || source.Listed() || breaks[0] < source.Break(1) || breaks[n] > source.Break(source.N-1) {
		return 0
	}
	return cutLattice(&c.source[0], &breaks[0], n, float64(source.First), source.Step, source.Origin, float64(width), float64(from*width))
}

// restrictVectors does the leading n cuts four at a time, and returns how many it did.
func (c *cuts) restrictVectors(dst, src *engine.Rows, n int, scratch []float64) (done int) {
	switch done = inFours(n); {
	case done == 0:
	case dst.Width == 4:
		restrictCubics(&dst.Host[0], &src.Host[0], &c.source[0], done)
	default:
		restrictRows(&dst.Host[0], &src.Host[0], &c.source[0], done, dst.Width, &legendre.Steps[0].Rise, &legendre.TimesS[0].Below, &scratch[0])
	}
	return done
}
