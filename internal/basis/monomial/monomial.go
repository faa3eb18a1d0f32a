// Package monomial lists the exponents of monomials in several variables, in the order that both engines use.
package monomial

import "slices"

// Term is a product of powers. Except for the first of a basis, it is an earlier term times one variable.
type Term struct {
	Exponents    []int
	Order        int // the sum of the exponents
	Parent, Axis int
}

// Basis returns the terms up to a total degree, by order and then with earlier variables first: 1, x, y, x², xy, y².
func Basis(variables, degree int) []Term {
	terms := []Term{{Exponents: make([]int, variables), Axis: variables - 1}}
	for order, from := 1, 0; order <= degree; order++ {
		to := len(terms)
		for axis := range variables {
			for parent := from; parent < to; parent++ {
				if terms[parent].Axis < axis { // avoids duplicates: this product is listed under the parent's earlier variable
					continue
				}
				exponents := slices.Clone(terms[parent].Exponents)
				exponents[axis]++
				terms = append(terms, Term{exponents, order, parent, axis})
			}
		}
		from = to
	}
	return terms
}

// Count returns the length of a basis, as a float64 so that it cannot wrap around.
func Count(variables, degree int) float64 {
	count := 1.0
	for i := 1.0; i <= float64(variables); i++ {
		count = count * (float64(degree) + i) / i
	}
	return count
}

// TimesPower returns factor·x^n, for n ≥ 0, by repeated squaring.
func TimesPower(factor, x float64, n int) float64 {
	for ; n > 0; n, x = n/2, x*x {
		if n%2 == 1 {
			factor *= x
		}
	}
	return factor
}
