// Package pairwise convolves functions on any two meshes, one pair of cells at a time.
//
// A pair gives three polynomial pieces: a rise, a plateau and a fall. A piece may cover many cells of the result, so it
// is added to a few nodes of a binary tree over those cells, and the tree is expanded once at the end. The time is
// then that of the pairs times a logarithm, and nothing is ever extrapolated or cancelled.
package pairwise

import (
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Function is Legendre rows on a mesh.
type Function struct {
	Mesh  mesh.Mesh
	Rows  []float64
	Width int
}

// cell is one polynomial on [lo, hi].
type cell struct {
	lo, hi float64
	row    []float64
}

func (f *Function) cell(i int) cell {
	return cell{f.Mesh.Break(i), f.Mesh.Break(i + 1), f.Rows[i*f.Width : (i+1)*f.Width]}
}

// The result is cut in parts that are filled independently. A pair that reaches into several is computed for each.
const (
	minPartCells = 1 << 10
	maxParts     = 64
)

// Convolve returns the mesh and the rows of f∗g, whose width is the sum of theirs.
func Convolve(f, g Function) (mesh.Mesh, []float64, error) {
	if f.Mesh.N > g.Mesh.N {
		f, g = g, f
	}
	width := f.Width + g.Width
	if err := limit.Values(f.Mesh.N+1, (g.Mesh.N+1)*(width+2)); err != nil {
		return mesh.Mesh{}, nil, err
	}
	target, err := mesh.Sums(&f.Mesh, &g.Mesh)
	if err != nil {
		return mesh.Mesh{}, nil, err
	}
	rows := make([]float64, target.N*width)
	parallel.For(target.N, max(minPartCells, parallel.Chunks(target.N, maxParts)), func(from, to int) {
		sums := newTree(&target, from, to, rows[from*width:to*width])
		pair := newPair(f.Width, g.Width)
		for i := range f.Mesh.N {
			a := f.cell(i)
			for j := firstReaching(&g.Mesh, a.hi, target.Break(from)); j < g.Mesh.N; j++ {
				b := g.cell(j)
				if a.lo+b.lo >= target.Break(to) {
					break
				}
				pair.convolve(a, b, sums)
			}
		}
		sums.expand()
	})
	return target, rows, nil
}

// firstReaching returns the first cell of m whose right end, plus shift, is not left of x.
func firstReaching(m *mesh.Mesh, shift, x float64) int {
	j := m.Find(x - shift)
	for j > 0 && m.Break(j)+shift >= x {
		j--
	}
	return j
}
