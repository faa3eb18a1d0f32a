package wavelet

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A span is the cells or positions [from, to).
type span struct{ from, to int }

func (s span) len() int              { return s.to - s.from }
func (s span) halved() span          { return span{s.from >> 1, (s.to + 1) >> 1} }
func (s span) doubled() span         { return span{2 * s.from, 2 * s.to} }
func (s span) intersect(t span) span { return span{max(s.from, t.from), min(s.to, t.to)} }

// union sorts the spans, and joins those that are at most gap apart.
func union(spans []span, gap int) (joined []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	for _, s := range spans {
		if n := len(joined) - 1; n >= 0 && s.from <= joined[n].to+gap {
			joined[n].to = max(joined[n].to, s.to)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// without returns what remains of spans when holes, each of which lies inside one of them, are cut out.
func without(spans, holes []span) (rest []span) {
	for _, s := range spans {
		for ; len(holes) > 0 && holes[0].from < s.to; holes = holes[1:] {
			if s.from < holes[0].from {
				rest = append(rest, span{s.from, holes[0].from})
			}
			s.from = holes[0].to
		}
		if s.len() > 0 {
			rest = append(rest, s)
		}
	}
	return rest
}

func mapped[T, U any](items []T, f func(T) U) []U {
	images := make([]U, len(items))
	for i, item := range items {
		images[i] = f(item)
	}
	return images
}

// A run holds the coefficients of adjacent positions, with one at each for every function of the family.
type run struct {
	span
	values []float64
}

func newRun(s span, size int) run { return run{s, make([]float64, s.len()*size)} }

// part returns a view of r on a span inside it.
func (r run) part(s span) run {
	size := len(r.values) / r.len()
	return run{s, r.values[(s.from-r.from)*size : (s.to-r.from)*size]}
}

// trimmed drops the positions at both ends whose values are no larger than floor.
func (r run) trimmed(floor float64) sequence {
	matters := func(v float64) bool { return !(math.Abs(v) <= floor) }
	first, last := slices.IndexFunc(r.values, matters), len(r.values)-1
	if first < 0 {
		return nil
	}
	for !matters(r.values[last]) {
		last--
	}
	size := len(r.values) / r.len()
	return sequence{r.part(span{r.from + first/size, r.from + last/size + 1})}
}

// A sequence holds the coefficients of one level, in sorted runs that do not overlap. All others are zero.
type sequence []run

// sum adds up runs in any order.
func sum(runs []run, size int) sequence {
	if len(runs) < 2 {
		return runs
	}
	total := sequence(mapped(union(sequence(runs).spans(), 0), func(s span) run { return newRun(s, size) }))
	for _, r := range runs {
		addScaled(total[total.find(r.from)].part(r.span).values, 1, r.values)
	}
	return total
}

func (q sequence) spans() []span { return mapped(q, func(r run) span { return r.span }) }

// find returns the first run that ends after the position.
func (q sequence) find(position int) int {
	return sort.Search(len(q), func(i int) bool { return q[i].to > position })
}

// within returns views of the coefficients that lie in sorted, disjoint spans.
func (q sequence) within(spans ...span) (parts sequence) {
	for _, s := range spans {
		for i := q.find(s.from); i < len(q) && q[i].from < s.to; i++ {
			parts = append(parts, q[i].part(q[i].intersect(s)))
		}
	}
	return parts
}
