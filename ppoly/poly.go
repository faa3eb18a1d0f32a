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
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// Poly is the function
//
//	f(x) = Σ_k c[i][k]·t^k,  t = (x − x_i)/(x_{i+1} − x_i),  for x in [x_i, x_{i+1}),
//
// on breakpoints x_0 < … < x_n. The last cell is closed.
//
// Outside its bounds a Poly is either zero, as a B-spline is, or unknown, as a curve fitted to data is. Interpolants,
// fits, approximations and solutions are known only on their intervals: there [Poly.At] gives NaN, and algebra that
// would need those values is an error. [Poly.ZeroOutside] says that such a function is zero there after all.
//
// A Poly is a small, immutable value that goroutines may share. The zero value is the zero function, with no cells.
// It stores Legendre coefficients, which stay accurate at any degree, and converts to powers only when asked.
type Poly core.Func

func (f *Poly) core() *core.Func { return (*core.Func)(f) }

func (f *Poly) cells() *mesh.Mesh { return f.core().Mesh() }

// Degree returns the highest power that the cells have room for. Its coefficients may be zero.
func (f Poly) Degree() int { return f.core().Degree() }

// Len returns the number of cells.
func (f Poly) Len() int { return f.cells().N }

// Bounds returns the ends of the mesh, x_0 and x_n. They are equal if there is no cell.
func (f Poly) Bounds() (lo, hi float64) { return f.cells().Lo, f.cells().Hi }

// Breaks returns the breakpoints x_0 … x_n, or nil if there is no cell.
func (f Poly) Breaks() []float64 { return f.cells().Breaks() }

// Break returns the breakpoint x_i. It panics unless 0 ≤ i ≤ Len().
func (f Poly) Break(i int) float64 {
	if i < 0 || i > f.cells().N {
		panic(fault.New("Break", fault.Invalid, "breakpoint %d of a mesh with %d cells", i, f.cells().N))
	}
	return f.cells().Break(i)
}

// Dyadic reports whether the mesh is that of a [Piece].
func (f Poly) Dyadic() bool { return f.cells().Kind == mesh.Dyadic }

// OnGPU reports whether the coefficients live on a GPU.
func (f Poly) OnGPU() bool { return f.core().Data().OnGPU() }
