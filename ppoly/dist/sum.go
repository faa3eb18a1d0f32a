package dist

import (
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/analysis/convolve"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// exactWork is the most cells times squared row length that an exact sum on unrelated meshes may have.
// Uniforms of unrelated widths reach it at about ten, where their sum is smooth enough for a few fitted cells.
const exactWork = 1 << 17

// Add returns the distribution of X + Y, for independent X of d and Y of e.
func (d Dist) Add(e Dist) Dist { return d.add("Dist.Add", e) }

// Sub returns the distribution of X − Y, for independent X of d and Y of e.
func (d Dist) Sub(e Dist) Dist {
	const op = "Dist.Sub"
	return d.add(op, e.scale(op, -1))
}

// Sum returns the distribution of the sum of independent variables. It panics if there are none.
func Sum(terms ...Dist) Dist {
	const op = "dist.Sum"
	if len(terms) == 0 {
		panic(fault.New(op, fault.Invalid, "there are no terms"))
	}
	sum := terms[0]
	sum.check(op)
	for _, term := range terms[1:] {
		sum = sum.add(op, term)
	}
	return sum
}

// SumOf returns the distribution of the sum of n independent draws, in about log n steps. It panics unless n ≥ 1.
func (d Dist) SumOf(n int) Dist { return d.repeat("Dist.SumOf", n, Dist.add) }

// repeat combines n copies of d by doubling.
func (d Dist) repeat(op string, n int, combine func(Dist, string, Dist) Dist) Dist {
	d.check(op)
	if n < 1 {
		panic(fault.New(op, fault.Invalid, "the number of draws is %d, and must be at least 1", n))
	}
	result := d
	for bit := bits.Len(uint(n)) - 2; bit >= 0; bit-- {
		result = combine(result, op, result)
		if n>>bit&1 == 1 {
			result = combine(result, op, d)
		}
	}
	return result
}

func (d Dist) add(op string, e Dist) Dist {
	d.check(op)
	e.check(op)
	sum := Dist{origin: d.origin + e.origin, lo: d.lo + e.lo, hi: d.hi + e.hi, loss: d.plus(e.loss)}.finished(op)
	if sum.f = convolveExactly(op, d.f, e.f); sum.f == nil {
		var lost loss
		sum.f, lost = fit(op, newConvolution(d.f, e.f), d.f.first()+e.f.first(), d.f.last()+e.f.last())
		sum.loss = sum.plus(lost)
	}
	return sum
}

// convolveExactly returns f∗g, or nil if that would have too many cells, too high a degree or too extreme a scale.
func convolveExactly(op string, f, g *density) *density {
	width := f.Degree() + g.Degree() + 2
	// The exact sum multiplies the two heights first, and at extreme scales that overflows. The fit does not.
	if area := (f.last() - f.first()) * (g.last() - g.first()); width > fitWidth || area < 1e-250 || area > 1e250 {
		return nil
	}
	a, b := f.Mesh(), g.Mesh()
	_, _, common, even, err := mesh.EqualSteps(a, b)
	sums, operands := float64(a.N+1)*float64(b.N+1), float64(a.N+b.N)
	// At a low degree, which a long chain of sums cannot have, the result may always be a few times its operands' size.
	room := float64(exactWork / (width * width))
	if width <= 4 {
		room = max(room, 4*operands)
	}

	var sum core.Func
	switch {
	case even && err == nil && float64(common.N) <= min(sums, max(room, operands)):
		sum = convolve.Of(op, &f.Func, &g.Func, false)
	case sums <= room:
		sum = convolve.ByPairs(op, &f.Func, &g.Func)
	default:
		return nil
	}
	h, _ := newDensity(op, sum, 0)
	return h
}
