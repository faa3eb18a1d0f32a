package engine

import "github.com/piecewisepoly/piecewise/internal/mesh"

// Series holds the primitives that turn samples into functions. In each, y has a member of plain values for each member of dst.
// Those that return a bound on the coefficients return one that is not finite if a sample is not.
type Series interface {
	// Interpolate writes the cubic rows, or for Linear the linear ones, that pass through the samples.
	Interpolate(dst, y Rows, p Interpolation) (bound float64, err error)
	// Smooth writes the cubic rows of each member's smoothing spline.
	Smooth(dst, y Rows, p Smoothing) (bound float64, err error)
	// CrossValidate returns what each member's smoothing spline leaves over.
	CrossValidate(y Rows, p Smoothing) ([]Residuals, error)
	// Replay runs a tape on each member.
	Replay(dst, y Rows, t *Tape) error
}

// A Rule chooses an interpolant's slope at each sample.
type Rule int

// The rules.
const (
	Linear Rule = iota
	Pchip
	Akima
	Spline
	PeriodicSpline
)

// SplineMargin is a number of samples across which one slope of a spline has no effect on another: on any spacing, the
// effect at least halves with each sample.
const SplineMargin = 96

// Interpolation is what the members have in common.
type Interpolation struct {
	Rule  Rule
	X     []float64
	Mesh  mesh.Mesh // on X
	Order []int     // the index in y of the sample at each X, or nil if they are in order
	// A spline's equations after elimination: one for each sample, but for the last of a period.
	Equations []Equation
	Given     [2]float64 // added to the offsets of the first and the last
}

// An Equation gives a spline's slope at sample i from the rises d of two cells: those beside it, or at an end the nearest two.
//
//	offset[i] = Near·d[a] + Far·d[a+1] − Carry·offset[i−1],  slope[i] = offset[i] − Gain·slope[i+1]
type Equation struct{ Near, Far, Carry, Gain float64 }

// Smoothing is a problem in units that make the span of x, the weights and each member's values about 1.
type Smoothing struct {
	Points     []Point
	InvLambdas []float64 // 1/λ for each member
}

// A Point is a sample's weight, the width of the cell on its right, and its index in y.
type Point struct {
	Weight, Width float64
	Index         int
}

// Residuals holds sums over the samples. A factor is 1 minus a sample's leverage.
type Residuals struct {
	Squares                 float64 // Σ w·(residual/Unit)²
	Factors, SquaredFactors float64
	Unit                    float64 // half the range of the values, or 1 if they are all equal
}

// A Tape is a linear map, recorded as steps so that the work of finding it is done once for all members. Its slots are
// a member's inputs, its outputs, and then scratch, which starts at zero. An output is only ever written, and that once.
type Tape struct {
	Inputs, Outputs, Scratch int
	Steps                    []Step
}

// A Step sets slot To to WeightA·slot A + WeightB·slot B.
type Step struct {
	To, A, B, _      int32
	WeightA, WeightB float64
}

// Matrices holds the primitives that mix members. To them a member is one long row.
type Matrices interface {
	// Multiply writes the matrix product a·b.
	Multiply(dst Rows, a, b Factor) error
	// Pick copies row which[i] of src to row i of dst.
	Pick(dst, src Rows, which []int) error
}

// A Factor is a matrix of Len × Width values, with each row less Minus and then times Times, and perhaps transposed.
type Factor struct {
	Rows
	Minus, Times Rows // Width values each, or the zero Rows
	Transposed   bool
}

// Dims returns the factor's numbers of rows and columns.
func (f Factor) Dims() (rows, columns int) {
	if f.Transposed {
		return f.Width, f.Len
	}
	return f.Len, f.Width
}

// Screens holds what only a GPU does: it settles the easy cells of a search, so that the host has to fetch only the others.
// A cell is known by its index among those of all the members.
type Screens interface {
	// Summits lists some cells, among them all in which direction·f may reach a member's maximum further left than in the
	// rest. It returns nil if that would be more than most.
	Summits(src Rows, direction float64, most int) ([]int, error)
	// Crossings finds where f = level in each cell that comes near it only to cross it cleanly.
	Crossings(src Rows, m mesh.Mesh, p Clearance) (Crossings, error)
	// MeshOn returns the mesh whose breakpoints are the values x, two or more, if they are finite and increase. They stay on the GPU.
	MeshOn(x Rows) (m mesh.Mesh, valid bool, err error)
}

// Clearance says how far from the level a value must be, for no rounding error to matter.
type Clearance struct {
	Level      float64
	Peaks      Rows    // each member's largest coefficient
	Share      float64 // of that, or of the level
	Least      float64
	Continuous bool // a gap between cells is then an error too
}

// MostUndecided is how many undecided cells of a lone function are listed.
const MostUndecided = 1 << 10

// Crossings are the roots that a GPU has found.
type Crossings struct {
	Roots  Rows  // in order, member after member. Len may be 0
	Starts []int // of each member's roots, and their end
	// Undecided lists the members that have an undecided cell. For a lone function it lists those cells in order, and
	// Before the number of roots before each, unless there are TooMany.
	Undecided, Before []int
	TooMany           bool
}
