// Package rounding recovers what floating-point arithmetic drops.
package rounding

// Sum returns a + b rounded, and exactly what the rounding took from it.
func Sum(a, b float64) (sum, lost float64) {
	sum = a + b
	part := sum - a
	return sum, (a - (sum - part)) + (b - part)
}
