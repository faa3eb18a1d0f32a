// Package fold turns reductions of element-wise expressions into a flat plan that either device can run in one pass.
package fold

// Op is what a step of an expression does.
type Op uint8

// The operations. Each is correctly rounded, so every device gets the same terms and sees the same ties.
const (
	Scalar       Op = iota // c
	Matrix                 // a[i][j]
	RowVector              // v[j]
	ColumnVector           // v[i]
	Neg
	Abs
	Sqrt
	Add
	Sub
	Mul
	Div
)

// IsInput reports whether the operation reads a value, and has no operands.
func (o Op) IsInput() bool { return o <= ColumnVector }

// Node is an immutable expression over data of type D. A nil *Node is the scalar 0.
type Node[D comparable] struct {
	Op    Op
	A, B  *Node[D] // the operands
	Data  D        // of a matrix or vector
	Value float64  // of a scalar
}

// Kind is a way to reduce a line, which is a row or a column.
//
// A NaN beats every number. Among equals, and among NaNs, the index is the first.
type Kind uint8

// The kinds. A Plan holds only the first three: it finds a minimum as the maximum of the negated terms.
const (
	Sum Kind = iota
	Max
	ArgMax
	Min
	ArgMin
)

// Reduction reduces each line of an expression.
type Reduction[D comparable] struct {
	Kind Kind
	Of   *Node[D]
}
