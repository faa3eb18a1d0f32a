// Package ppoly does exact calculus on piecewise polynomials, on the CPU or a GPU.
//
// A [Poly] is a function of one real variable. Its methods add, multiply, convolve, differentiate and rescale whole
// functions, and are exact up to rounding:
//
//	hat := ppoly.BSpline(2)
//	cubic := hat.Convolution(hat)
//	fmt.Println(cubic.At(2), cubic.Mul(cubic).Integral())
//
// Algebra returns one value, so that it chains, and panics with an [*Error] on misuse; [Try] turns that into an error.
// Functions that take outside data return errors. Large work uses every core, or the GPU: see package gpu.
package ppoly

import (
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Poly is the function
//
//	f(x) = Σ_k c[i][k]·t^k,  t = (x − x_i)/(x_{i+1} − x_i),  for x in [x_i, x_{i+1}),
//
// on breakpoints x_0 < … < x_n, and zero outside them. The last cell is closed.
//
// A Poly is a small, immutable value that goroutines may share. The zero value is the zero function, with no cells.
// It stores Legendre coefficients, which stay accurate at any degree, and converts to powers only when asked.
type Poly struct {
	_      [0]func() // == would compare identity, not functions
	mesh   mesh.Mesh
	degree int
	data   *device.Data // nil if there is no cell
	bound  float64      // no coefficient is larger
}

// Degree returns the highest power that the cells have room for. Its coefficients may be zero.
func (f Poly) Degree() int { return f.degree }

// Len returns the number of cells.
func (f Poly) Len() int { return f.mesh.N }

// Bounds returns the ends of the mesh, x_0 and x_n. They are equal if there is no cell.
func (f Poly) Bounds() (lo, hi float64) { return f.mesh.Lo, f.mesh.Hi }

// Breaks returns the breakpoints x_0 … x_n, or nil if there is no cell.
func (f Poly) Breaks() []float64 { return f.mesh.Breaks() }

// Break returns the breakpoint x_i. It panics unless 0 ≤ i ≤ Len().
func (f Poly) Break(i int) float64 {
	if i < 0 || i > f.mesh.N {
		panic(fault.New("Break", fault.Invalid, "breakpoint %d of a mesh with %d cells", i, f.mesh.N))
	}
	return f.mesh.Break(i)
}

// Dyadic reports whether the mesh is that of a [Piece].
func (f Poly) Dyadic() bool { return f.mesh.Kind == mesh.Dyadic }

// OnGPU reports whether the coefficients live on a GPU.
func (f Poly) OnGPU() bool { return f.data.OnGPU() }

func (f *Poly) width() int { return f.degree + 1 }

// safeBound is the size of coefficient below which no operation can have overflowed unnoticed.
const safeBound = 1e300

// result wraps the rows that a job has filled. Only when the estimated bound on them nears overflow does it look at
// the true one, so a chain of operations rarely waits for the device.
func result(job device.Job, m mesh.Mesh, rows engine.Rows, bound float64) Poly {
	if !(bound < safeBound) {
		bound = largest(job, rows, m)
		if bound-bound != 0 {
			panic(fault.New(job.Op, fault.TooLarge, "the result's coefficients overflow float64"))
		}
	}
	return Poly{mesh: m, degree: rows.Width - 1, data: job.Keep(rows), bound: bound}
}

// largest returns the largest absolute coefficient.
func largest(job device.Job, rows engine.Rows, m mesh.Mesh) float64 {
	size, err := job.Engine().Reduce(engine.MaxAbs, engine.Operand{Rows: rows, Weight: 1}, engine.Operand{}, m, 0, m.N)
	job.Check(err)
	return size
}

// work estimates the cost of an operation that spends so much on each cell. From 4 to 8 count alike: a chain whose
// degree drifts would otherwise change device midway, which is slower than either.
func work(cells, perCell int) float64 {
	return float64(cells) * float64(min(perCell, max(4, perCell/2)))
}

func checkDegree(degree int) error {
	switch {
	case degree < 0:
		return fault.Cause(fault.Invalid, "degree %d is negative", degree)
	case degree > legendre.MaxDegree:
		return fault.Cause(fault.TooLarge, "degree %d is above %d", degree, legendre.MaxDegree)
	}
	return nil
}

func checkFinite(op, name string, x float64) {
	if x-x != 0 {
		panic(fault.New(op, fault.Invalid, "%s is %v", name, x))
	}
}
