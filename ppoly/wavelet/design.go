package wavelet

import (
	"math"
	"math/big"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Filters are designed in this many bits, since high orders cancel far more digits than float64 has.
const designBits = 320

func toBig(v float64) *big.Float { return new(big.Float).SetPrec(designBits).SetFloat64(v) }

func bigZeros(n int) []*big.Float { return mapped(make([]float64, n), toBig) }

func fromBig(x *big.Float) float64 {
	v, _ := x.Float64()
	return v
}

func addScaledBig(dst []*big.Float, a *big.Float, x []*big.Float) {
	product := toBig(0)
	for i, v := range x {
		dst[i].Add(dst[i], product.Mul(a, v))
	}
}

func dotBig(a, b []*big.Float) *big.Float {
	total, product := toBig(0), toBig(0)
	for i, v := range a {
		total.Add(total, product.Mul(v, b[i]))
	}
	return total
}

func convolve(a, b []*big.Float) []*big.Float {
	c := bigZeros(len(a) + len(b) - 1)
	for i, v := range a {
		addScaledBig(c[i:], v, b)
	}
	return c
}

func binomial(n, k int) *big.Float { return toBig(0).SetInt(new(big.Int).Binomial(int64(n), int64(k))) }

// binomials returns the coefficients of (1 + z)^n.
func binomials(n int) []*big.Float {
	c := make([]*big.Float, n+1)
	for k := range c {
		c[k] = binomial(n, k)
	}
	return c
}

// bezout returns the 2n−1 taps of P(y) = Σ_{k<n} C(n−1+k, k)·y^k at y = sin²(ω/2). It is the shortest solution of
// (1−y)^n·P(y) + y^n·P(1−y) = 1.
func bezout(n int) []*big.Float {
	y := mapped([]float64{-0.25, 0.5, -0.25}, toBig)
	p := bigZeros(1)
	for k := n - 1; ; k-- {
		middle := p[len(p)/2]
		middle.Add(middle, binomial(n-1+k, k))
		if k == 0 {
			return p
		}
		p = convolve(p, y)
	}
}

// spectralFactor returns a multiple of the minimum-phase filter whose autocorrelation is r[0], r[±1], …
// Schur's recursion converges to it geometrically, and needs no roots.
func spectralFactor(r []*big.Float) []*big.Float {
	clone := func(x []*big.Float) []*big.Float {
		return mapped(x, func(v *big.Float) *big.Float { return toBig(0).Set(v) })
	}
	u, v := clone(r), append(clone(r[1:]), toBig(0))
	for largest(mapped(v, fromBig)) > 1e-40 {
		reflection := toBig(0).Quo(v[0], u[0])
		reflection.Neg(reflection)
		before := clone(u)
		addScaledBig(u, reflection, v)
		addScaledBig(v, reflection, before)
		v = append(v[1:], toBig(0))
	}
	return u
}

// lowpass scales the taps to sum to √2, and rounds them.
func lowpass(first int, taps []*big.Float) Filter {
	scale := toBig(0).Sqrt(toBig(2))
	scale.Quo(scale, dotBig(taps, slices.Repeat([]*big.Float{toBig(1)}, len(taps))))
	return Filter{first, mapped(taps, func(tap *big.Float) float64 { return fromBig(toBig(0).Mul(tap, scale)) })}
}

// alpertRows returns the filters of Alpert's k scaling functions and then of his k wavelets. Together they are the
// powers x^0 … x^(2k−1) on [−1, 1], projected on the two halves and orthonormalised in order. Parity gives the left
// half from the right.
func alpertRows(k int) [][]float64 {
	var halves [][]*big.Float
	rows := make([][]float64, 2*k)
	for n := range rows {
		half := bigZeros(k)
		moment := toBig(1) // becomes ∫₀¹ t^n·p_i(t) dt
		for i := range half {
			moment.Quo(moment, toBig(float64(n+i+1)))
			half[i].Sqrt(toBig(float64(2*i+1))).Mul(half[i], moment)
			moment.Mul(moment, toBig(float64(n-i)))
		}
		for m := n % 2; m < n; m += 2 {
			overlap := dotBig(half, halves[m])
			addScaledBig(half, overlap.Neg(overlap), halves[m])
		}
		norm := toBig(0).Sqrt(dotBig(half, half))
		end := 0.0
		for i, v := range half {
			end += fromBig(v.Quo(v, norm)) * math.Sqrt(float64(2*i+1))
		}
		halves = append(halves, half)
		scale := toBig(0).Sqrt(toBig(0.5))
		if end < 0 {
			scale.Neg(scale)
		}
		rows[n] = make([]float64, 2*k)
		for i, v := range half {
			tap := fromBig(toBig(0).Mul(v, scale))
			rows[n][i], rows[n][k+i] = legendre.Sign(n+i)*tap, tap
		}
	}
	return rows
}
