package adapt

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Join replaces neighbours by one piece wherever that is resolved too, as on either side of a kink that was found by
// halving. It reuses the slice.
func (f *Fitter) Join(pieces []*Piece) []*Piece {
	joined := pieces[:0]
	for _, p := range pieces {
		for last := len(joined) - 1; last >= 0 && p.Resolved && joined[last].Resolved; last-- {
			both := f.joined(joined[last], p)
			if both == nil {
				break
			}
			p, joined = both, joined[:last]
		}
		joined = append(joined, p)
	}
	return joined
}

// joined returns one resolved piece in place of two, or nil.
func (f *Fitter) joined(left, right *Piece) *Piece {
	both := projection(left, right)
	if both.Error <= both.Allowed/2 && !f.TestEveryJoin {
		return both
	}
	// The projection's error is only a bound, and includes its own rounding. A fresh fit may do better.
	const margin = 256
	rounding := float64(len(both.Row)) * eps * both.Peak
	if f.CostlySamples || both.Error > margin*max(left.Allowed, right.Allowed, rounding) {
		return nil
	}
	if both = f.fit(left.Lo, right.Hi, math.NaN()); !both.Resolved {
		return nil
	}
	return both
}

const eps = 0x1p-52

// projection returns the L2 projection of two neighbours on one cell. Its error bounds theirs plus the change.
func projection(left, right *Piece) *Piece {
	n := max(len(left.Row), len(right.Row))
	room := make([]float64, 4*n+2)
	part, scratch := room[n:2*n], room[2*n:]
	both := &Piece{Lo: left.Lo, Hi: right.Hi, Row: room[:n], Singular: math.NaN()}
	both.Verdict = Verdict{Resolved: true, Allowed: min(left.Allowed, right.Allowed), Peak: max(left.Peak, right.Peak), Needed: n}
	for _, p := range [2]*Piece{left, right} {
		legendre.AddProjection(both.Row, p.Row, (p.Lo-both.Lo)/both.Width(), p.Width()/both.Width(), scratch)
	}
	for both.Needed > 1 && math.Abs(both.Row[both.Needed-1]) <= min(float64(2*both.Needed)*eps*both.Peak, both.Allowed/float64(8*n)) {
		both.Needed--
		both.Row[both.Needed] = 0 // it is rounding
	}
	for _, p := range [2]*Piece{left, right} {
		legendre.Restrict(part, both.Row, (p.Lo-both.Lo)/both.Width(), p.Width()/both.Width(), scratch)
		floats.Sub(part[:len(p.Row)], p.Row)
		both.Error = max(both.Error, p.Error+legendre.SumAbs(part))
	}
	return both
}
