package approx

import (
	"math"
	"sort"

	"github.com/piecewisepoly/piecewise/internal/analysis/adapt"
	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// history holds every sample of a cell, in blocks that are never moved.
type history struct {
	blocks [][]record
	count  int
}

// record is the value y at x+dx.
type record struct{ x, dx, y float64 }

const historyBlock = 256

func (h *history) reset() { h.count = 0 }

func (h *history) at(i int) *record { return &h.blocks[i/historyBlock][i%historyBlock] }

func (h *history) add(x, dx, y float64) {
	if h.count == len(h.blocks)*historyBlock {
		h.blocks = append(h.blocks, make([]record, historyBlock))
	}
	*h.at(h.count) = record{x, dx, y}
	h.count++
}

// passesChecks reports whether the fit is within the limit of the earlier samples in its cell. If not, it sets Worst.
func (r *run) passesChecks(t *adapt.Trial, limit float64) bool {
	fails := func(s sample) bool {
		miss := math.Abs(s.y - legendre.Eval(t.Row[:t.Needed], (s.x-t.Lo)/t.Width()))
		if miss <= limit || r.explainedByNoise(&t.Piece, s.x, miss-limit) {
			return false
		}
		t.Worst = adapt.Point{X: s.x, Y: s.y, Residual: miss}
		return true
	}
	for _, s := range r.pinned {
		if t.Lo < s.x && s.x < t.Hi && fails(s) {
			return false
		}
	}
	// Of very many, an even choice keeps a long run of joins from taking quadratic time. missed sees to the others.
	from, to := r.checkAfter(t.Lo), r.checkAfter(math.Nextafter(t.Hi, t.Lo))
	for i := from; i < to; i += 1 + (to-from)/(2*surveyPoints) {
		if fails(r.checks[i]) {
			return false
		}
	}
	if to-from >= 2*surveyPoints {
		r.skippedChecks = true
	}
	return true
}

// explainedByNoise reports whether the noise at x accounts for a piece's missing the function by so much there.
func (r *run) explainedByNoise(p *adapt.Piece, x, miss float64) bool {
	if r.noise != nil && miss <= 2*r.noise(r.cell, x, 0) {
		return true
	}
	width := p.Width() * nearby
	return miss <= mostNoise*min(r.size, 1e8*p.Peak) && (miss <= 4*r.roughness(x, width, miss/8) || miss <= 4*r.flicker(x, width, miss/8))
}

// missed returns, by the index of the piece, a sample that it fails to pass through. Every sample counts, whatever it
// was taken for, except one at a breakpoint.
func (r *run) missed(pieces ...*adapt.Piece) (missed map[int]sample) {
	if r.skippedChecks {
		r.skippedChecks = false
		for _, s := range r.checks {
			r.seen.add(s.x, 0, s.y)
		}
	}
	i := 0
	for n := range r.seen.count {
		s := r.seen.at(n)
		x := s.x + s.dx
		if x < pieces[i].Lo || x > pieces[i].Hi {
			i = sort.Search(len(pieces)-1, func(i int) bool { return x < pieces[i].Hi })
		}
		p := pieces[i]
		if x <= p.Lo || x >= p.Hi || !p.Resolved {
			continue
		}
		limit := 4*p.Allowed + p.Error
		if math.Abs(s.y-legendre.Eval(p.Row[:p.Needed], (s.x-p.Lo+s.dx)/p.Width())) <= limit {
			continue
		}
		if _, known := missed[i]; known {
			continue
		}
		y := r.value(r.cell, x, 0)
		if s.dx == 0 {
			y = s.y
		}
		if miss := math.Abs(y - legendre.Eval(p.Row[:p.Needed], (x-p.Lo)/p.Width())); miss > limit && !r.explainedByNoise(p, x, miss-limit) {
			if missed == nil {
				missed = map[int]sample{}
			}
			missed[i] = sample{x, y}
		}
	}
	return missed
}
