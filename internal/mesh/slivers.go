package mesh

// WithoutSlivers reports whether m is even but for slivers: the cells between two roundings of one breakpoint, which a
// sum of functions on the same samples can have. It returns the spacing without them, and the cells that remain.
func (m *Mesh) WithoutSlivers() (s Spacing, kept []int, ok bool) {
	if m.Kind != UnevenList || m.N < fewCells {
		return s, nil, false
	}
	narrow := maxDriftShare * max(m.Width(m.N/2), m.Width(m.N/2+1), (m.Hi-m.Lo)/float64(m.N))
	sliver, start := 0.0, m.Lo // the widest run of slivers, and where the present one starts
	for i := range m.N {
		if m.Width(i) > narrow {
			kept, start = append(kept, i), m.Break(i+1)
		} else {
			sliver = max(sliver, m.Break(i+1)-start)
		}
	}
	n := len(kept)
	if n == m.N || n < fewCells {
		return s, nil, false
	}
	breaks := make([]float64, n+1)
	for i, cell := range kept {
		breaks[i] = m.Break(cell)
	}
	breaks[0], breaks[n] = m.Lo, m.Hi
	even := classify(breaks).computedAt(m.formerScale())
	s, ok = even.spacing(2 * sliver)
	// Only a running sum leaves slivers wider than one rounding. Two even meshes that far apart are meant to differ.
	if rounded := fewRoundings * m.rounding(); sliver > rounded {
		ok = ok && sliver <= 2*s.driftLimit() && m.bends(kept, rounded)
	}
	return s, kept, ok
}

// bends reports whether the left or the right ends of the cells curve away from a line by more than a tolerance. A single
// step aside, where one term of a sum starts or ends, is no curve.
func (m *Mesh) bends(cells []int, tolerance float64) bool {
	for side := range 2 {
		drift, jitter := strays(len(cells)-1, func(i int) float64 { return m.Break(cells[i] + side) })
		if drift > tolerance+jitter {
			return true
		}
	}
	return false
}
