// Package inherited tracks how far a function may be from the one that it stands for, because it came from an
// approximation or an FFT. Roots, extrema and jumps need that to tell features from errors.
//
// The sizes are estimates, meant to be a few times the true error. They are not rigorous bounds.
package inherited

import (
	"math"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// Sizes holds the size of an error and of its first derivatives. Differentiating magnifies an error by a factor that
// depends on the cell in which it arose, and later algebra loses sight of that cell.
type Sizes [4]float64

// huge is where sizes saturate. It leaves room to add and to double them.
const huge = 1e300

// InCell returns the sizes of an error in a polynomial of the given degree on a cell of the given width.
// It takes the error to grow as the first Legendre polynomial that was left out does at the cell's ends.
func InCell(size float64, degree int, width float64) (s Sizes) {
	n := float64(degree + 1)
	for order := range s {
		k := float64(order)
		s[order] = min(size, huge)
		size = s[order] * (max(n-k, 0) * (n + k + 1) / (k + 1)) / width
	}
	return s
}

// Flat returns the same size at every order. It is how a factor on an error is given.
func Flat(size float64) Sizes {
	size = min(size, huge)
	return Sizes{size, size, size, size}
}

// Error is Sizes[i] between Breaks[i] and Breaks[i+1], and zero outside them. It is immutable, and nil is no error.
type Error struct {
	Breaks []float64
	Sizes  []Sizes
}

// Checked returns the Error with these stored parts, if they make one.
func Checked(breaks []float64, sizes []Sizes) (*Error, error) {
	if len(sizes) == 0 || len(breaks) != len(sizes)+1 {
		return nil, fault.Cause(fault.Invalid, "the inherited error has %d breakpoints for %d pieces", len(breaks), len(sizes))
	}
	for i, s := range sizes {
		if !finite.All(breaks[i], breaks[i+1]) || breaks[i] >= breaks[i+1] {
			return nil, fault.Cause(fault.Invalid, "piece %d of the inherited error runs from %v to %v", i, breaks[i], breaks[i+1])
		}
		for _, size := range s {
			if !(size >= 0 && size <= huge) {
				return nil, fault.Cause(fault.Invalid, "piece %d of the inherited error has the size %v", i, size)
			}
		}
	}
	return &Error{breaks, sizes}, nil
}

// Over returns the largest sizes on [lo, hi]. It ignores the outer sixteenths, so that a breakpoint which was rounded
// another way does not bring in the neighbour's.
func (e *Error) Over(lo, hi float64) Sizes {
	margin := (hi - lo) / 16
	return e.largest(lo+margin, hi-margin)
}

// largest returns the largest sizes on [lo, hi), or at lo if that is empty.
func (e *Error) largest(lo, hi float64) (s Sizes) {
	if e == nil {
		return s
	}
	for i := e.firstEndingAfter(lo); i < len(e.Sizes) && (e.Breaks[i] < hi || e.Breaks[i] <= lo); i++ {
		s = larger(s, e.Sizes[i])
	}
	return s
}

// LengthAt returns the length of the piece that holds x, or of the nearer end piece.
func (e *Error) LengthAt(x float64) float64 {
	i := min(e.firstEndingAfter(x), len(e.Sizes)-1)
	return e.Breaks[i+1] - e.Breaks[i]
}

// Largest returns the largest size of the error itself.
func (e *Error) Largest() float64 { return e.largest(math.Inf(-1), math.Inf(1))[0] }

func (e *Error) firstEndingAfter(x float64) int {
	return sort.Search(len(e.Sizes), func(i int) bool { return e.Breaks[i+1] > x })
}

func larger(a, b Sizes) Sizes {
	for k := range a {
		a[k] = max(a[k], b[k])
	}
	return a
}

func smaller(a, b Sizes) Sizes {
	for k := range a {
		a[k] = min(a[k], b[k])
	}
	return a
}

// similar is the ratio within which neighbouring sizes share a piece.
const similar = 3

// Builder makes an Error from left to right. Neighbours of similar sizes become one piece, of their largest sizes.
type Builder struct {
	e     Error
	least Sizes // in the last piece
	any   bool  // some size is not zero
}

// Add appends a piece. It starts where the one before ended, unless it is the first. An empty piece is left out.
func (b *Builder) Add(lo, hi float64, s Sizes) { b.add(lo, hi, s, similar) }

func (b *Builder) add(lo, hi float64, s Sizes, ratio float64) {
	last := len(b.e.Sizes) - 1
	if last >= 0 {
		lo = b.e.Breaks[last+1]
	}
	if !(lo < hi) {
		return
	}
	joins := last >= 0
	for k := range s {
		s[k] = min(s[k], huge)
		b.any = b.any || s[k] > 0
		joins = joins && max(s[k], b.e.Sizes[last][k]) <= ratio*min(s[k], b.least[k])
	}
	switch {
	case joins:
		b.e.Breaks[last+1], b.e.Sizes[last] = hi, larger(b.e.Sizes[last], s)
		b.least = smaller(b.least, s)
		return
	case last < 0:
		b.e.Breaks = append(b.e.Breaks, lo)
	}
	b.e.Breaks, b.e.Sizes, b.least = append(b.e.Breaks, hi), append(b.e.Sizes, s), s
}

// Error returns what was built.
func (b *Builder) Error() *Error {
	if !b.any {
		return nil
	}
	return &Error{b.e.Breaks, b.e.Sizes}
}

// Uniform returns the error that has the same sizes across [lo, hi].
func Uniform(lo, hi float64, s Sizes) *Error {
	var b Builder
	b.Add(lo, hi, s)
	return b.Error()
}

// Coarsened returns an error that is nowhere smaller, in at most so many pieces.
func (e *Error) Coarsened(pieces int) *Error {
	for ratio := float64(similar); e != nil && len(e.Sizes) > pieces; ratio *= ratio {
		var b Builder
		for i, s := range e.Sizes {
			if ratio > 1e20 { // the pieces are too unlike to be joined by size, so they are joined in pairs
				s = larger(s, e.Sizes[min(i^1, len(e.Sizes)-1)])
			}
			b.add(e.Breaks[i], e.Breaks[i+1], s, min(ratio, 1e10))
		}
		e = b.Error()
	}
	return e
}
