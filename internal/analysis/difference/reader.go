package difference

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Reader holds the operands' rows for a range of cells. It serves one goroutine, and keeps its buffers between loads.
type Reader struct {
	Func
	from         int
	fRows, qRows []float64
	fRoom, qRoom []float64
}

// Load makes the cells [from, to) of d readable.
func (r *Reader) Load(d *Func, from, to int) {
	r.Func, r.from = *d, from
	r.fRows, r.qRows = d.f.Rows(from, to, &r.fRoom), nil
	if d.q != nil {
		r.qRows = d.q.Rows(from, to, &r.qRoom)
	}
}

// Operands returns the rows of f and q on a loaded cell, unscaled and read-only. q is nil if there is no such operand.
func (r *Reader) Operands(cell int) (f, q []float64) {
	width := r.Width()
	at := (cell - r.from) * width
	if r.q != nil {
		q = r.qRows[at:][:width]
	}
	return r.fRows[at:][:width], q
}

// Row writes the row of Scale·(f − q − level) on a loaded cell to the front of buffer, and returns it.
func (r *Reader) Row(buffer []float64, cell int) []float64 {
	row, scale := buffer[:r.Width()], r.scale
	at := (cell - r.from) * len(row)
	for k, c := range r.fRows[at:][:len(row)] {
		row[k] = scale * c
	}
	if r.q != nil {
		for k, c := range r.qRows[at:][:len(row)] {
			row[k] -= scale * c
		}
	}
	row[0] -= scale * r.level
	return row
}

// Rows returns Row for all loaded cells, end to end and read-only, each padded to a width. If it has to make them, it does
// so in room, which it may grow.
func (r *Reader) Rows(room *[]float64, width int) []float64 {
	cells, plain := len(r.fRows)/r.Width(), width == r.Width() && r.scale == 1 && r.level == 0
	if plain && r.q == nil {
		return r.fRows
	}
	*room = slices.Grow((*room)[:0], cells*width)[:cells*width]
	rows := *room
	if plain {
		f, q := r.fRows[:len(rows)], r.qRows[:len(rows)]
		for k := range rows {
			rows[k] = f[k] - q[k]
		}
		return rows
	}
	clear(rows)
	for i := range cells {
		r.Row(rows[i*width:], r.from+i)
	}
	return rows
}

// At returns Scale·(f − q − level) at a point within the bounds.
func (d *Func) At(x float64) float64 {
	var r Reader
	m := d.Mesh()
	cell := m.Find(x)
	r.Load(d, cell, cell+1)
	return legendre.Eval(r.Row(make([]float64, d.Width()), cell), (x-m.Break(cell))/m.Width(cell))
}
