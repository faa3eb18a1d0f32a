package ppoly

// T returns the translation f(x − k). It shares f's coefficients, unless dyadic cells wider than 1 must be split to
// stay dyadic.
func (f Poly) T(k int) Poly { return Poly(f.core().Translate("T", k)) }

// S returns the dilation 2^(d/2)·f(2^d·x), whose factor keeps the L2 norm. d may be negative.
func (f Poly) S(d int) Poly { return Poly(f.core().Dilate("S", d)) }

// Op returns 2^(d/2)·f(2^d·x − k), which is T(k) and then S(d): the function of level d and position k in a wavelet
// basis.
func (f Poly) Op(d, k int) Poly {
	moved := f.core().Translate("Op", k)
	return Poly(moved.Dilate("Op", d))
}

// Shift returns f(x − a), sharing f's coefficients. It panics if a is not finite, or so large that float64 could not
// tell the new breakpoints apart.
func (f Poly) Shift(a float64) Poly { return Poly(f.core().Shift("Shift", a)) }

// Stretch returns f(x/s), with no change of height. A negative s reflects; the cells stay closed on their left.
// It panics if s is zero or not finite.
func (f Poly) Stretch(s float64) Poly { return Poly(f.core().Stretch("Stretch", s)) }
