package engine

import "github.com/piecewisepoly/piecewise/internal/engine/fold"

// Arrays holds the primitives of vectors and matrices.
type Arrays interface {
	// Fold writes one value for each line to each of dst, which match the plan's results.
	Fold(dst []Rows, f Fold) error
	// Convert copies the parts of x to y. At most one of the two is Single.
	Convert(y, x Vector) error
	// Abs sets y = alpha·|x|. y may be x.
	Abs(y Vector, alpha complex128, x Vector) error
	// Axpby sets y = alpha·x + beta·y, and does not read y if beta is 0. y may be x.
	Axpby(y Vector, alpha complex128, x Vector, beta complex128) error
	// Measure reduces x, and for Inner y too.
	Measure(kind Measure, x, y Vector, scale float64) (complex128, error)
}

// Fold is a plan with its inputs, on a matrix that has at least one row and one column.
type Fold struct {
	fold.Plan
	Inputs     []FoldInput
	Rows, Cols int
	Columns    bool // there is a result for each column, not for each row
}

// FoldInput is the values of Data from Offset on, or a scalar.
type FoldInput struct {
	Data   Rows
	Offset int
	Scalar float64
}

// Lines returns the number of lines to reduce, and the length of each.
func (f *Fold) Lines() (lines, length int) {
	if f.Columns {
		return f.Cols, f.Rows
	}
	return f.Rows, f.Cols
}

// Vector is N > 0 real or complex numbers, packed in plain rows.
type Vector struct {
	Rows
	N               int
	Single, Complex bool
}

// Parts returns the number of real values.
func (v Vector) Parts() int {
	if v.Complex {
		return 2 * v.N
	}
	return v.N
}

// Packs returns how many units of 16 bytes hold the vector. One that is written has room for that many.
func (v Vector) Packs() int {
	if v.Single {
		return (v.Parts() + 3) / 4
	}
	return (v.Parts() + 1) / 2
}

// Measure names a sum or maximum over a vector.
type Measure int

// The measures.
const (
	Inner    Measure = iota // Σ conj(scale·x)·(scale·y)
	SumOfAbs                // Σ |x|
	MaxOfAbs                // the largest |x|, or NaN if there is one
)
