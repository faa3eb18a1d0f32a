package rounding

import "math"

// Pair is a double-double number: the unevaluated sum Hi + Lo, which holds about 32 digits. Hi is the number rounded
// to float64.
type Pair struct{ Hi, Lo float64 }

// ExactSum returns a + b with no rounding.
func ExactSum(a, b float64) Pair {
	sum, lost := Sum(a, b)
	return Pair{sum, lost}
}

// Add returns p + q.
func (p Pair) Add(q Pair) Pair {
	sum := ExactSum(p.Hi, q.Hi)
	return ExactSum(sum.Hi, sum.Lo+p.Lo+q.Lo)
}

// Neg returns −p.
func (p Pair) Neg() Pair { return Pair{-p.Hi, -p.Lo} }

// Mul returns p·q.
func (p Pair) Mul(q Pair) Pair {
	product := float64(p.Hi * q.Hi) // the conversion forbids a fused multiply-add
	return ExactSum(product, math.FMA(p.Hi, q.Hi, -product)+p.Hi*q.Lo+p.Lo*q.Hi)
}

// Div returns p/q.
func (p Pair) Div(q Pair) Pair {
	quotient := p.Hi / q.Hi
	return ExactSum(quotient, p.Add(q.Mul(Pair{Hi: -quotient})).Hi/q.Hi)
}

// Minus returns p − x rounded to float64. It is accurate even where the two nearly cancel.
func (p Pair) Minus(x float64) float64 { return p.Hi - x + p.Lo }
