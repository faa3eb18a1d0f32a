package ppoly

// D returns the derivative f′(x) inside each cell, one degree lower (degree 0 stays 0). Jumps leave no delta.
func (f Poly) D() Poly { return Poly(f.core().Derivative("D")) }

// Antiderivative returns F(x) = ∫ f(s) ds from the left end to x, which is continuous and one degree higher.
// If f is zero outside its bounds, F is 0 to their left and the whole integral to their right, but in further algebra it
// counts as known only on its interval. To carry it further there, widen f first with [Poly.Segment].
func (f Poly) Antiderivative() Poly { return Poly(f.core().Antiderivative("Antiderivative")) }
