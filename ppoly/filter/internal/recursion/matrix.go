package recursion

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/rounding"
)

// matrix is small, dense and row-major. Its double-double entries keep high powers right to the last bit of a float64.
type matrix struct {
	rows, cols int
	values     []rounding.Pair
}

func zeros(rows, cols int) matrix { return matrix{rows, cols, make([]rounding.Pair, rows*cols)} }

func identity(n int) matrix {
	m := zeros(n, n)
	for i := range n {
		m.at(i, i).Hi = 1
	}
	return m
}

func matrixOf(rows int, values ...float64) matrix {
	m := zeros(rows, len(values)/rows)
	for i, v := range values {
		m.values[i].Hi = v
	}
	return m
}

func (m matrix) at(i, j int) *rounding.Pair { return &m.values[i*m.cols+j] }

func (m matrix) row(i int) matrix { return matrix{1, m.cols, m.values[i*m.cols:][:m.cols]} }

func (m matrix) rounded() []float64 {
	values := make([]float64, len(m.values))
	for i, v := range m.values {
		values[i] = v.Hi
	}
	return values
}

func (m matrix) plus(other matrix) matrix {
	sum := zeros(m.rows, m.cols)
	for i, v := range m.values {
		sum.values[i] = v.Add(other.values[i])
	}
	return sum
}

func (m matrix) times(other matrix) matrix {
	product := zeros(m.rows, other.cols)
	for i := range m.rows {
		for k := range m.cols {
			for j := range other.cols {
				*product.at(i, j) = product.at(i, j).Add(m.at(i, k).Mul(*other.at(k, j)))
			}
		}
	}
	return product
}

func (m matrix) transposed() matrix {
	t := zeros(m.cols, m.rows)
	for i, v := range m.values {
		*t.at(i%m.cols, i/m.cols) = v
	}
	return t
}

// negligible is 23 digits below the rounding of a float64.
const negligible = 0x1p-128

// vanished reports whether every entry is negligible.
func (m matrix) vanished() bool {
	for _, v := range m.values {
		if !(math.Abs(v.Hi) < negligible) {
			return false
		}
	}
	return true
}

// geometricSum returns I + m + m² + … = (I + m)(I + m²)(I + m⁴)…, for a matrix whose powers vanish.
func (m matrix) geometricSum() matrix {
	sum := identity(m.rows)
	for k := 0; k < doublings && !m.vanished(); k++ {
		sum, m = sum.plus(sum.times(m)), m.times(m)
	}
	return sum
}
