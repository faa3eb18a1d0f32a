package gpu

import (
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// Expr is a formula for the element in row i and column j of a table that is never stored. Building one computes
// nothing: [ReduceRows] and [ReduceColumns] evaluate it as they go. It is immutable, and its zero value is Scalar(0).
type Expr struct {
	_    [0]func() // == would compare identity, not values
	node *node
}

type node = fold.Node[operand]

// operand is a matrix or a vector in an expression. A vector leaves one of the sizes unset.
type operand struct {
	data       *device.Data
	rows, cols int
}

const unset = -1

// Elements returns the expression m[i][j].
func Elements(m Matrix) Expr {
	return Expr{node: &node{Op: fold.Matrix, Data: operand{device.Held(&m), m.rows, m.cols}}}
}

// Row returns the expression v[j]: a table in which every row is v.
func Row(v Array) Expr {
	return Expr{node: &node{Op: fold.RowVector, Data: operand{device.Held(&v), unset, v.Len()}}}
}

// Column returns the expression v[i]: a table in which every column is v.
func Column(v Array) Expr {
	return Expr{node: &node{Op: fold.ColumnVector, Data: operand{device.Held(&v), v.Len(), unset}}}
}

// Scalar returns the expression that is c everywhere. A new value of c needs no new kernel.
func Scalar(c float64) Expr { return Expr{node: &node{Op: fold.Scalar, Value: c}} }

func (e Expr) apply(op fold.Op, f Expr) Expr { return Expr{node: &node{Op: op, A: e.node, B: f.node}} }

// Add returns e + f.
func (e Expr) Add(f Expr) Expr { return e.apply(fold.Add, f) }

// Sub returns e − f.
func (e Expr) Sub(f Expr) Expr { return e.apply(fold.Sub, f) }

// Mul returns e·f, element by element.
func (e Expr) Mul(f Expr) Expr { return e.apply(fold.Mul, f) }

// Div returns e/f, element by element.
func (e Expr) Div(f Expr) Expr { return e.apply(fold.Div, f) }

// Abs returns |e|.
func (e Expr) Abs() Expr { return e.apply(fold.Abs, e) }

// Sqrt returns √e, which is NaN where e is negative.
func (e Expr) Sqrt() Expr { return e.apply(fold.Sqrt, e) }

// Reduction asks for one number from each row or column of an expression.
type Reduction struct {
	kind fold.Kind
	of   Expr
}

// Sum asks for the sum. That of no elements is 0.
func (e Expr) Sum() Reduction { return Reduction{fold.Sum, e} }

// Max asks for the largest element, or NaN if there is one, as Go's max gives it.
func (e Expr) Max() Reduction { return Reduction{fold.Max, e} }

// Min asks for the smallest element, or NaN if there is one, as Go's min gives it.
func (e Expr) Min() Reduction { return Reduction{fold.Min, e} }

// ArgMax asks for the index of the first NaN, or else of the first of the largest elements.
func (e Expr) ArgMax() Reduction { return Reduction{fold.ArgMax, e} }

// ArgMin asks for the index of the first NaN, or else of the first of the smallest elements.
func (e Expr) ArgMin() Reduction { return Reduction{fold.ArgMin, e} }
