package scatter

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/basis/monomial"
)

// The limits of monomials.
const (
	maxVariables = 16
	maxExponent  = 4096
	maxBasis     = 1 << 20
)

// Monomial is the function scalar·x_0^e_0·x_1^e_1·… of 1 to 16 variables, with exponents from 0 to 4096.
// It is an immutable value that == compares. The zero value is the constant 0, of no variables.
type Monomial struct {
	scalar    float64
	variables int
	exponents [maxVariables]uint16
}

// NewMonomial returns the monomial with one exponent for each variable: NewMonomial(3, 2, 1) is 3x²y.
// It panics if the scalar is not finite, or the exponents are beyond the limits.
func NewMonomial(scalar float64, exponents ...int) Monomial {
	return newMonomial("scatter.NewMonomial", scalar, exponents)
}

func newMonomial(op string, scalar float64, exponents []int) Monomial {
	checkRange(op, "the number of variables", len(exponents), 1, maxVariables)
	finite.Argument(op, "the scalar", scalar)
	m := Monomial{scalar: scalar, variables: len(exponents)}
	for i, e := range exponents {
		checkRange(op, "an exponent", e, 0, maxExponent)
		m.exponents[i] = uint16(e)
	}
	return m
}

// Basis returns the monomials with scalar 1 up to a total degree, by order and then with earlier variables first:
// 1, x, y, x², xy, y². It panics if there would be more than 2^20.
func Basis(variables, degree int) []Monomial {
	const op = "scatter.Basis"
	checkRange(op, "the number of variables", variables, 1, maxVariables)
	checkRange(op, "the degree", degree, 0, maxExponent)
	if count := monomial.Count(variables, degree); count > maxBasis {
		panic(fault.New(op, fault.TooLarge, "%d variables have %.3g monomials up to degree %d; the limit is %d", variables, count, degree, maxBasis))
	}
	terms := monomial.Basis(variables, degree)
	basis := make([]Monomial, len(terms))
	for i, t := range terms {
		basis[i] = newMonomial(op, 1, t.Exponents)
	}
	return basis
}

// Scalar returns the factor before the powers.
func (m Monomial) Scalar() float64 { return m.scalar }

// Exponents returns the exponent of each variable.
func (m Monomial) Exponents() []int {
	exponents := make([]int, m.variables)
	for i := range exponents {
		exponents[i] = int(m.exponents[i])
	}
	return exponents
}

// Order returns the sum of the exponents.
func (m Monomial) Order() (order int) {
	for _, e := range m.exponents {
		order += int(e)
	}
	return order
}

// D returns the mixed derivative of the given order in each variable. Its scalar is the exact one, rounded once.
// A derivative that vanishes has scalar 0 and order 0. D panics if the scalar overflows float64, as 171! does.
func (m Monomial) D(orders ...int) Monomial {
	const op = "scatter.Monomial.D"
	m.checkVariables(op, len(orders), "orders")
	factor := big.NewInt(1)
	for i, n := range orders {
		checkRange(op, "an order", n, 0, math.MaxInt)
		if e := int(m.exponents[i]); n > e {
			factor.SetInt64(0)
		} else {
			factor.Mul(factor, new(big.Int).MulRange(int64(e-n+1), int64(e)))
		}
	}
	exact := new(big.Rat).SetFloat64(m.scalar)
	d := Monomial{variables: m.variables}
	if d.scalar, _ = exact.Mul(exact, new(big.Rat).SetInt(factor)).Float64(); !finite.Is(d.scalar) {
		panic(fault.New(op, fault.TooLarge, "the derivative %v of %v has a scalar that overflows float64", orders, m))
	}
	if d.scalar != 0 {
		for i, n := range orders {
			d.exponents[i] = m.exponents[i] - uint16(n)
		}
	}
	return d
}

// At returns the value at a point, where 0⁰ is 1. It overflows or underflows only if the value does.
// It panics unless there is a coordinate for each variable.
func (m Monomial) At(point ...float64) float64 {
	m.checkVariables("scatter.Monomial.At", len(point), "coordinates")
	// Powers of two are kept apart, since one factor may leave float64's range and another bring it back.
	value, twos := math.Frexp(m.scalar)
	for i, x := range point {
		base, baseTwos := math.Frexp(x)
		for n := m.exponents[i]; n > 0; n /= 2 {
			var gained int
			if n%2 == 1 {
				value, gained = math.Frexp(value * base)
				twos += baseTwos + gained
			}
			base, gained = math.Frexp(base * base)
			baseTwos = 2*baseTwos + gained
		}
	}
	return math.Ldexp(value, twos)
}

// String returns text such as 3·x^2·y. Beyond three variables, they are x0, x1 and so on.
func (m Monomial) String() string {
	var factors []string
	if m.scalar != 1 || m.Order() == 0 {
		factors = append(factors, fmt.Sprint(m.scalar))
	}
	for i, e := range m.Exponents() {
		name := fmt.Sprint("x", i)
		if m.variables <= len(axisNames) {
			name = axisNames[i]
		}
		if e > 1 {
			name += fmt.Sprint("^", e)
		}
		if e > 0 {
			factors = append(factors, name)
		}
	}
	return strings.Join(factors, "·")
}

func (m Monomial) checkVariables(op string, count int, what string) {
	if count != m.variables {
		panic(fault.New(op, fault.Invalid, "%d %s for %v, a monomial in %d variables", count, what, m, m.variables))
	}
}
