package ppoly

// D returns the derivative f′(x) inside each cell, one degree lower (degree 0 stays 0). Jumps leave no delta.
func (f Poly) D() Poly { return Poly(f.core().Derivative("D")) }

// Antiderivative returns F(x) = ∫ f(s) ds from the left end to x, which is continuous and one degree higher.
// It lies on the same mesh, so like every Poly it is zero to the right of that, and not the integral of f.
// To carry it further, widen f first with [Poly.Segment].
func (f Poly) Antiderivative() Poly { return Poly(f.core().Antiderivative("Antiderivative")) }
