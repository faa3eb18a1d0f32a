package roots

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// A small cell that was cut from a large one, or left by a cancellation or an FFT, is far noisier than its own
// coefficients show. It gives itself away by carrying on its neighbour's polynomial, or by failing to meet its
// neighbours by amounts that are rounding for the continuous stretch that it belongs to.
const (
	// stretchRounding is the largest gap that is no jump, as a share of the continuous stretch's size.
	stretchRounding = 512 * eps
	// A gap is one sample of the noise, so it counts gapMargin times, for gapReach cells on either side.
	gapMargin, gapReach = 8, 8
	// mostInherited is the share of its size up to which a cell takes on the noise of a larger neighbour.
	mostInherited = 0x1p-16
	// sameTerm is the relative difference within which two leading terms are one.
	sameTerm = 0x1p-36
)

// joint says how two cells meet.
type joint uint8

const (
	tight joint = iota // within their own rounding
	loose              // within the rounding of larger cells that they are continuous with
	jump               // not at all; so too at the bounds

	cut joint = 4 // a flag: they are parts of one polynomial, up to sign
)

// survey holds what decides a cell's noise from afar, in a byte for each cell. A window adds the rest, a block at a time.
type survey struct {
	*Function
	joints    []joint  // one for each breakpoint
	shares    []shares // one for each block
	mostDrift float64  // the share of a cell's size above which drift is not worth computing
}

func (s *survey) joint(i int) joint { return s.joints[i] &^ cut }

// carriesOn reports whether one polynomial goes through breakpoint i.
func (s *survey) carriesOn(i int) bool { return s.joints[i]&cut != 0 && s.joint(i) != jump }

func (f *Function) survey() *survey {
	n := f.Mesh.N
	s := &survey{Function: f, joints: make([]joint, n+1)}
	s.joints[0], s.joints[n] = jump, jump
	if f.Mesh.Kind != mesh.Dyadic {
		s.mostDrift = 1.0 / 16
	}
	s.findLoose(gather(f, func(w *worker, b block) stretches {
		v := s.measured(w, b, 1)
		for i := max(b.from, 1); i < b.to; i++ {
			before, c := v.cell(i-1), v.cell(i)
			if gap := v.gap(i); gap > 2*(c.noise+before.noise) && gap > f.drift(w, i, i-1)+f.drift(w, i, i) {
				s.joints[i] = jump
			}
			if math.Abs(math.Abs(f.leadRatio(i, before.lead, c.lead))-1) < sameTerm {
				s.joints[i] |= cut
			}
		}
		return v.stretches()
	}))
	s.findShares()
	return s
}

// stretches describes a block, with the breakpoints on the left of its cells, well enough to pass over most blocks.
type stretches struct {
	first, last, all float64 // the largest terms before the first jump, since the last, and anywhere
	leastGap         float64 // at a jump; +Inf if there is none
}

func (v *window) stretches() stretches {
	found := stretches{leastGap: math.Inf(1)}
	for i := v.from; i < v.to; i++ {
		if i > 0 && v.joint(i) == jump {
			found.last, found.leastGap = 0, min(found.leastGap, v.gap(i))
		}
		if terms := v.cell(i).terms; terms > found.last {
			found.last, found.all = terms, max(found.all, terms)
			if math.IsInf(found.leastGap, 1) {
				found.first = terms
			}
		}
	}
	return found
}

// findLoose marks the gaps that are rounding for the continuous stretch on their left or on their right.
func (s *survey) findLoose(blocks []stretches) {
	size := 0.0
	// cross carries the stretch's size over a block, from the left or from the right.
	cross := func(index int, fromLeft bool) {
		here := &blocks[index]
		if here.leastGap <= stretchRounding*max(size, here.all) {
			s.with(index, func(w *worker, b block) {
				v := s.measured(w, b, 1)
				v.loosen(size, fromLeft)
				*here = v.stretches()
			})
		}
		switch {
		case math.IsInf(here.leastGap, 1):
			size = max(size, here.all)
		case fromLeft:
			size = here.last
		default:
			size = here.first
		}
	}
	for index := range blocks {
		cross(index, true)
	}
	size = 0
	for index := range slices.Backward(blocks) {
		cross(index, false)
	}
}

// loosen goes through a block for findLoose, which enters it with a stretch of the given size.
func (v *window) loosen(size float64, fromLeft bool) {
	cross := func(i int) {
		switch {
		case i == 0 || v.joint(i) != jump:
		case v.gap(i) <= stretchRounding*size:
			v.joints[i] = v.joints[i]&cut | loose
		default:
			size = 0
		}
	}
	if fromLeft {
		for i := v.from; i < v.to; i++ {
			cross(i)
			size = max(size, v.cell(i).terms)
		}
		return
	}
	for i := v.to - 1; i >= v.from; i-- {
		size = max(size, v.cell(i).terms)
		cross(i)
	}
}

// shares holds the largest noise among the parts of the polynomials that a block starts and ends with.
// It may be 0 for a polynomial of one cell.
type shares struct {
	first, last float64
	whole       bool // they are one polynomial
}

func (s *survey) findShares() {
	s.shares = gather(s.Function, func(w *worker, b block) (found shares) {
		if b.to-b.from == s.Mesh.N || !s.carriesOn(b.from) && !s.carriesOn(b.from+1) && !s.carriesOn(b.to-1) && !s.carriesOn(b.to) {
			return found
		}
		v := s.unshared(w, b)
		found.whole = true
		for i := b.from; i < b.to; i++ {
			if i > b.from && !s.carriesOn(i) {
				found.whole, found.last = false, 0
			}
			found.last = max(found.last, v.cell(i).noise)
			if found.whole {
				found.first = found.last
			}
		}
		return found
	})
	for index := 1; index < len(s.shares); index++ {
		if s.carriesOn(s.block(index).from) {
			here := &s.shares[index]
			here.raise(&here.first, s.shares[index-1].last)
		}
	}
	for index := len(s.shares) - 2; index >= 0; index-- {
		if s.carriesOn(s.block(index).to) {
			here := &s.shares[index]
			here.raise(&here.last, s.shares[index+1].first)
		}
	}
}

// raise gives one end the noise of the block beside it, which reaches the other end too if the block is whole.
func (s *shares) raise(end *float64, noise float64) {
	*end = max(*end, noise)
	if s.whole {
		s.first, s.last = *end, *end
	}
}
