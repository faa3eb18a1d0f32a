package core

import (
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cpu"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Host returns all rows end to end in host memory, read-only. It fetches them from a GPU once.
func (f *Func) Host(op string) []float64 { return f.data.Host(op) }

// OnHost returns a single function in host memory, where [Func.Row] can read it.
func (f *Func) OnHost(op string) *Func {
	member := f.Member(op, 0)
	return &member
}

// Row returns the row of cell i, read-only, for a function in host memory.
func (f *Func) Row(i int) []float64 { return f.data.Resident()[i*f.Width() : (i+1)*f.Width()] }

// ReadRow is Row for a function on any device. It allocates only to fetch the row from a GPU.
// Cell i of member j has the index j·Len() + i.
func (f *Func) ReadRow(op string, i int) []float64 {
	if f.data.Resident() != nil {
		return f.Row(i)
	}
	row := make([]float64, f.Width())
	f.data.Read(op, row, i*f.Width())
	return row
}

// View gives a single function's rows on a mesh that refines its own, at a width that is no smaller. It makes them
// on the host as they are asked for, so that the whole refinement never has to be in memory.
type View struct {
	op      string
	f       *Func
	target  *mesh.Mesh
	width   int
	offset  int  // of the target's cells among f's, if they are aligned
	aligned bool // the target's cells are f's own, or lie outside f
}

// ViewOn returns the View of f on a mesh.
func (f *Func) ViewOn(op string, target *mesh.Mesh, width int) *View {
	v := &View{op: op, f: f.OnHost(op), target: target, width: width, aligned: true}
	if *target != f.mesh {
		v.offset, v.aligned = mesh.Offset(&f.mesh, target)
	}
	if !v.aligned && !(f.refinedBound() < SafeBound) { // only a whole result is checked for overflow
		fine := f.Remeshed(op, *target)
		return fine.ViewOn(op, target, width)
	}
	return v
}

// Mesh returns the mesh that the rows are given on, read-only.
func (v *View) Mesh() *mesh.Mesh { return v.target }

// Width returns the number of coefficients in each row that Rows returns.
func (v *View) Width() int { return v.width }

// Bound is that of the function that is viewed.
func (v *View) Bound() float64 { return v.f.bound }

// Largest returns the largest absolute coefficient of the function that is viewed.
func (v *View) Largest() float64 { return v.f.data.Largest(v.op) }

// Rows returns the rows of the cells [from, to), end to end and read-only. If it has to make them, it does so in room,
// which it may grow. Several goroutines may call it at once.
func (v *View) Rows(from, to int, room *[]float64) []float64 {
	f, n, width := v.f, to-from, v.width
	own := engine.Rows{Host: f.Host(v.op), Len: f.mesh.N, Width: f.Width()}
	rows := engine.Operand{Rows: own, Offset: from + v.offset, Weight: 1}
	if v.aligned && own.Width == width && rows.Offset >= 0 && rows.Offset+n <= own.Len {
		return own.Host[rows.Offset*width:][:n*width]
	}
	// Whole cells of f are refined, so that a row has the same bits whichever range asks for it.
	var before, after int
	if !v.aligned && f.splitsTo(v.target) {
		const mask = 1<<maxSplitLevels - 1
		before, after = (v.target.First+from)&mask, -(v.target.First+to)&mask
	}
	size := n*width + (before+n+after)*own.Width
	*room = slices.Grow((*room)[:0], size)[:size]
	dst := engine.Rows{Host: (*room)[:n*width], Len: n, Width: width}
	if !v.aligned && own.Len > 0 {
		fine := engine.Rows{Host: (*room)[n*width:], Len: before + n + after, Width: own.Width}
		f.refine(device.Job{Op: v.op}, fine, own, v.target, from-before)
		rows.Rows, rows.Offset = fine.Slice(before, before+n), 0
		if own.Width == width {
			return rows.Host
		}
	}
	fault.Check(v.op, cpu.Engine{}.Sum(dst, []engine.Operand{rows}))
	return dst.Host
}
