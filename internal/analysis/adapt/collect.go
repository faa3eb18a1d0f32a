package adapt

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Collector holds adjoining pieces compactly until their number and their common width are known.
type Collector struct {
	// Chunks are never moved. In them, a piece is its left end, its error, the length of its row, and the row.
	chunks       [][]float64
	cells, width int
}

// Add copies a piece that lies to the right of the others.
func (c *Collector) Add(p *Piece) {
	const mostInChunk = 64
	n, size := len(c.chunks), 3+len(p.Row)
	if n == 0 || cap(c.chunks[n-1])-len(c.chunks[n-1]) < size {
		// Unlike make, Grow gives the slice all the capacity that the allocator sets aside.
		c.chunks, n = append(c.chunks, slices.Grow([]float64(nil), size*min(1+4*n, mostInChunk))), n+1
	}
	c.chunks[n-1] = append(append(c.chunks[n-1], p.Lo, p.Error, float64(len(p.Row))), p.Row...)
	c.cells, c.width = c.cells+1, max(c.width, p.Needed)
}

// All yields each piece, with its left end, its row and its error alone.
func (c *Collector) All(yield func(p *Piece) bool) {
	var p Piece
	for _, chunk := range c.chunks {
		for len(chunk) > 0 {
			end := 3 + int(chunk[2])
			if p.Lo, p.Error, p.Row = chunk[0], chunk[1], chunk[3:end]; !yield(&p) {
				return
			}
			chunk = chunk[end:]
		}
	}
}

// Assemble returns the function that the collected pieces make, at the highest degree that any of them needs.
// It inherits their errors, and is known only where they lie. They cover the mesh and keep its breakpoints.
func Assemble(op string, m mesh.Mesh, parts ...*Collector) core.Func {
	cells, width := 0, 1
	for _, c := range parts {
		cells, width = cells+c.cells, max(width, c.width)
	}
	var breaks []float64
	if cells > m.N {
		breaks = make([]float64, 0, cells+1)
	}
	rows := make([]float64, cells*width)
	rest := rows
	for _, c := range parts {
		for p := range c.All {
			copy(rest[:width], p.Row)
			if rest = rest[width:]; breaks != nil {
				breaks = append(breaks, p.Lo)
			}
		}
	}
	if breaks != nil {
		var err error
		m, err = mesh.FromBreaks(append(breaks, m.Hi))
		fault.Check(op, err)
	}
	return core.Computed(op, m, rows, width).WithOutside(engine.Unknown).WithInherited(errorOf(&m, width, parts))
}

// errorOf returns the errors of the pieces, which lie on the cells of m.
func errorOf(m *mesh.Mesh, width int, parts []*Collector) *inherited.Error {
	var errors inherited.Builder
	cell := 0
	for _, c := range parts {
		for p := range c.All {
			errors.Add(m.Lo, m.Break(cell+1), inherited.InCell(p.Error, min(width, len(p.Row))-1, m.Width(cell)))
			cell++
		}
	}
	return errors.Error()
}
