// Package rounding recovers what floating-point arithmetic drops.
package rounding

import "math"

// Sum returns a + b rounded, and exactly what the rounding took from it.
func Sum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}

// Total is a sum that carries its rounding error, so that the error does not grow with the number of terms.
type Total struct{ Sum, lost float64 }

// Add adds a term.
func (t *Total) Add(x float64) {
	sum, lost := Sum(t.Sum, x)
	t.Sum, t.lost = sum, t.lost+lost
}

// Value returns the sum with its error put back.
func (t *Total) Value() float64 {
	if math.IsInf(t.Sum, 0) {
		return t.Sum // the error is NaN
	}
	return t.Sum + t.lost
}
