// Package galerkin solves linear differential equations in one or two space variables, in a basis of piecewise polynomials.
//
// A [Basis] is B-splines, spline wavelets or any functions. A [Problem] is an operator with its end conditions, and
// gives a solution, eigenfunctions or an evolution in time, each as a [ppoly.Poly]:
//
//	basis, err := galerkin.BSplines(galerkin.Grid(0, 1, 64), 3, galerkin.Free)
//	u, err := galerkin.Problem{Source: f, Right: galerkin.Neumann(0)}.Solve(basis) // −u″ = f, u(0) = u′(1) = 0
//
// A [Problem2] does the same on a rectangle, in the products of two bases, apart from eigenfunctions.
package galerkin

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/basis/bspline"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Basis is the functions φ_0 … φ_{n−1}, each on its own mesh, packed in one buffer so that an operation on all of them
// is one pass on the CPU or one launch on a GPU. It is immutable, and goroutines may share it.
type Basis struct {
	kind          string
	pack          engine.Pack  // in host memory
	cells, starts *device.Data // the same, for any device
	mesh          mesh.Mesh    // refines the mesh of every function

	// For BSplines and Wavelets, the basis spans those of these splines that satisfy ends. Otherwise there are no knots.
	splines bspline.Basis
	ends    Ends

	// The cover method fills these in on first use, under the mutex.
	covering                  sync.Mutex
	coverStarts, coverEntries *device.Data
	gain                      float64 // at least Σ max |φ_j|
}

// NewBasis packs a copy of any functions, on any meshes. At least one must have a cell.
func NewBasis(fs []ppoly.Poly) (*Basis, error) {
	const op = "galerkin.NewBasis"
	return fault.Try(op, func() *Basis { return packed(op, fs) })
}

func packed(op string, fs []ppoly.Poly) *Basis {
	var meshes []mesh.Mesh
	degree, cells := 0, 0
	for _, f := range fs {
		if f.Len() > 0 {
			meshes, degree, cells = append(meshes, *(*core.Func)(&f).Mesh()), max(degree, f.Degree()), cells+f.Len()
		}
	}
	if cells == 0 {
		panic(fault.New(op, fault.Invalid, "none of the %d functions has a cell", len(fs)))
	}
	p := newPacker(op, len(fs), cells, degree)
	for _, f := range fs {
		width := f.Degree() + 1
		rows := make([]float64, f.Len()*width)
		f.LegendreInto(rows, 0)
		// Zeros at the ends would count as overlap with other functions.
		if first := slices.IndexFunc(rows, func(c float64) bool { return c != 0 }); first >= 0 {
			last := len(rows) - 1
			for rows[last] == 0 {
				last--
			}
			for i := first / width; i <= last/width; i++ {
				copy(p.addCell(f.Break(i), f.Break(i+1)), rows[i*width:][:width])
			}
		}
		p.endFunction()
	}
	slices.SortStableFunc(meshes, func(a, b mesh.Mesh) int { return cmp.Compare(a.Lo, b.Lo) })
	for len(meshes) > 1 { // neighbours merge in pairs, so that the partial unions stay small
		merged := meshes[:0]
		for pair := range slices.Chunk(meshes, 2) {
			common, err := mesh.Common(&pair[0], &pair[len(pair)-1], mesh.Span, mesh.Leeway{AtEnds: true})
			fault.Check(op, err)
			merged = append(merged, common)
		}
		meshes = merged
	}
	return p.basis("function", meshes[0])
}

// packer fills a Basis, cell by cell.
type packer struct {
	cells, starts []float64
	stride        int
}

func newPacker(op string, functions, maxCells, degree int) *packer {
	stride := engine.PackHeader + degree + 1
	fault.Check(op, limit.Values(maxCells, stride))
	if maxCells > math.MaxInt32 {
		panic(fault.New(op, fault.TooLarge, "%d cells in all; the limit is %d", maxCells, math.MaxInt32))
	}
	return &packer{make([]float64, 0, maxCells*stride), make([]float64, 1, functions+1), stride}
}

// addCell returns the new cell's row, which is zero.
func (p *packer) addCell(lo, hi float64) []float64 {
	at := len(p.cells)
	p.cells = p.cells[:at+p.stride]
	p.cells[at], p.cells[at+1] = lo, hi
	return p.cells[at+engine.PackHeader:]
}

func (p *packer) endFunction() { p.starts = append(p.starts, float64(len(p.cells)/p.stride)) }

func (p *packer) basis(kind string, m mesh.Mesh) *Basis {
	if len(p.cells) == 0 {
		p.addCell(m.Lo, m.Hi) // a dummy cell, since a device takes no empty buffer
	}
	return &Basis{
		kind: kind, mesh: m, cells: device.FromHost(p.cells, p.stride), starts: device.FromHost(p.starts, 1),
		pack: engine.Pack{
			Cells:  engine.Rows{Host: p.cells, Len: len(p.cells) / p.stride, Width: p.stride},
			Starts: engine.Rows{Host: p.starts, Len: len(p.starts), Width: 1},
			Hi:     m.Hi,
		},
	}
}

// Len returns the number of functions.
func (b *Basis) Len() int { return max(b.pack.Starts.Len-1, 0) }

// Degree returns the highest degree of the functions.
func (b *Basis) Degree() int { return max(b.pack.Cells.Width-engine.PackHeader-1, 0) }

// Bounds returns the ends of the interval that the functions' meshes span.
func (b *Basis) Bounds() (lo, hi float64) { return b.mesh.Lo, b.mesh.Hi }

// Func returns φ_j, on the cells of its support. It panics unless 0 ≤ j < Len().
func (b *Basis) Func(j int) ppoly.Poly {
	if j < 0 || j >= b.Len() {
		panic(fault.New("Basis.Func", fault.Invalid, "function %d of %d", j, b.Len()))
	}
	from, to := b.pack.Span(j)
	if from == to {
		return ppoly.Poly{}
	}
	breaks, rows := make([]float64, to-from+1), make([][]float64, to-from)
	for i := range rows {
		breaks[i], breaks[i+1], rows[i] = b.pack.Cell(from + i)
	}
	return ppoly.Must(ppoly.FromBreaksLegendre(breaks, rows))
}

// String returns the number and kind of the functions, their degree and their interval.
func (b *Basis) String() string {
	kind := cmp.Or(b.kind, "function")
	if b.Len() != 1 {
		kind += "s"
	}
	return fmt.Sprintf("%d %s of degree %d on [%.6g, %.6g]", b.Len(), kind, b.Degree(), b.mesh.Lo, b.mesh.Hi)
}

// support returns the ends of φ_j's cells. They are equal if it has none.
func (b *Basis) support(j int) (lo, hi float64) {
	if from, to := b.pack.Span(j); from < to {
		lo, _, _ = b.pack.Cell(from)
		_, hi, _ = b.pack.Cell(to - 1)
	}
	return lo, hi
}
