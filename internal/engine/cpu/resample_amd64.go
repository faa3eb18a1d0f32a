//go:build !purego

package cpu

import (
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// findVectors lists the leading cells that are cuts of the source's inner cells, from the given one on, and counts them.
func (c *cuts) findVectors(width, from int, breaks []float64, source *mesh.Mesh, cell int) (done int) {
	n, target := inFours(len(breaks)-1), float64(from*width)
	if source.Listed() {
		if n = min(n, (source.N-1-cell)&^3); n == 0 {
			return 0
		}
		return cutList(&c.source[0], &breaks[0], n, float64(width), target, &source.List.Breaks()[0], cell, float64(cell))
	}
	if n == 0 || breaks[0] < source.Break(1) || breaks[n] > source.Break(source.N-1) {
		return 0
	}
	return cutLattice(&c.source[0], &breaks[0], n, float64(width), target, float64(source.First), source.Step, source.Origin)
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
