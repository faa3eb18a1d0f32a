package dist

import "math"

// A fringe says roughly where a little probability lies, however far out: its lower and its upper strand enclose it.
//
// A Dist has one for the probability that was cut from it, and every operation carries that along. What is left of a
// tail cannot say this, since a faint heavy tail may emerge from under a light one only beyond the cut.
// A nil *fringe holds nothing.
type fringe struct {
	sides [2]strand
	crowd float64 // a factor on the probabilities, for the many like tails of a sum or a mixture
}

func newFringe(crowd float64) *fringe { return &fringe{[2]strand{blankStrand, blankStrand}, crowd} }

// note widens f to a place at a level.
func (f *fringe) note(level int, x float64) {
	if math.IsNaN(x) {
		return
	}
	if !(f.sides[0][level] <= x) {
		f.sides[0][level] = x
	}
	if !(f.sides[1][level] >= x) {
		f.sides[1][level] = x
	}
}

// closed ends the noting. What lies within a level then lies within all the later ones.
func (f *fringe) closed() *fringe {
	for j := 1; j < levels; j++ {
		f.note(j, f.sides[0][j-1])
		f.note(j, f.sides[1][j-1])
	}
	if math.IsNaN(f.sides[0][levels-1]) {
		return nil
	}
	return f
}

// enclosing returns the fringe around some strands.
func enclosing(crowd float64, strands ...strand) *fringe {
	f := newFringe(crowd)
	for i := range strands {
		for j, x := range &strands[i] {
			f.note(j, x)
		}
	}
	return f.closed()
}

// edited returns the fringe around copies of f's strands that a function has changed.
func (f *fringe) edited(edit func(side int, s *strand)) *fringe {
	if f == nil {
		return nil
	}
	sides := f.sides
	edit(0, &sides[0])
	edit(1, &sides[1])
	return enclosing(f.crowd, sides[:]...)
}

// moved returns the image of f under a monotone function that takes infinities.
func (f *fringe) moved(move func(float64) float64) *fringe {
	return f.edited(func(_ int, s *strand) {
		for j, x := range s {
			s[j] = move(x)
		}
	})
}

// through returns the image of f under any function.
func (f *fringe) through(g func(float64) float64) *fringe {
	return f.edited(func(_ int, s *strand) { *s = s.through(g) })
}

// rarerThan returns the part of f from a probability down.
func (f *fringe) rarerThan(p float64) *fringe {
	return f.edited(func(_ int, s *strand) { copy(s[:levelOf(p)], blankStrand[:]) })
}

// outside returns the part of f that is not in [lo, hi].
func (f *fringe) outside(lo, hi float64) *fringe {
	return f.moved(func(x float64) float64 {
		if lo <= x && x <= hi {
			return math.NaN()
		}
		return x
	})
}

// within returns the part of f in [lo, hi]. A tail that leads out of there ends at the limit.
func (f *fringe) within(lo, hi float64) *fringe {
	return f.edited(func(side int, s *strand) {
		start := s[s.first()]
		for j, x := range s {
			if side == 0 && (start < lo || x > hi) || side == 1 && (start > hi || x < lo) {
				x = math.NaN()
			}
			s[j] = clamp(x, lo, hi)
		}
	})
}

// times returns f with its probabilities multiplied by a positive weight.
func (f *fringe) times(weight float64) *fringe {
	if f == nil || weight == 1 {
		return f
	}
	shift := int(math.Floor(-math.Log10(weight) - math.Log10(min(f.crowd, 1))))
	weighted := f.edited(func(_ int, s *strand) {
		if shift = min(max(shift, -levels), levels); shift < 0 {
			s.continueFrom(copy(s[:], s[-shift:]))
		} else {
			copy(s[shift:], s[:])
			copy(s[:shift], blankStrand[:])
		}
	})
	if weighted != nil {
		weighted.crowd *= math.Pow(10, math.Log10(weight)+float64(shift))
	}
	return weighted
}

// plus returns the fringe of the probability in both.
func (f *fringe) plus(g *fringe) *fringe {
	sum := f.or(g)
	if f != nil && g != nil {
		sum.crowd = f.crowd + g.crowd
	}
	return sum
}

// or returns the fringe around two accounts of much the same probability.
func (f *fringe) or(g *fringe) *fringe {
	switch {
	case f == nil:
		return g
	case g == nil:
		return f
	}
	return enclosing(max(f.crowd, g.crowd), f.sides[0], f.sides[1], g.sides[0], g.sides[1])
}

// paired returns the fringe of an operation on two independent variables, with f's crowd. The levels of a pair add up.
func (f *fringe) paired(g *fringe, combine func(x, y float64) float64) *fringe {
	if f == nil || g == nil {
		return nil
	}
	result := newFringe(f.crowd)
	// Every level of each meets the first few of the other, and every so many of the rest.
	const stride = 12
	for a := range f.sides {
		for b := range g.sides {
			xs, ys := &f.sides[a], &g.sides[b]
			some, all := ys.changes(stride), ys.changes(1)
			firstX := xs.first()
			for _, i := range xs.changes(1) {
				partners := some
				if i-firstX < 2 || a == b && (i-firstX)%stride == 0 {
					partners = all
				}
				for _, j := range partners {
					if i+j >= levels {
						break
					}
					result.note(i+j, combine(xs[i], ys[j]))
				}
			}
		}
	}
	return result.closed()
}
