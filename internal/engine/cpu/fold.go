package cpu

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/base/rounding"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/fold"
)

// foldTasks is how many tasks a few long lines are split into. It is fixed, so that the order of a sum does not depend on
// the number of cores.
const foldTasks = 256

const (
	mostLines       = 4 * tileSize // in one task; large, so that column sums read long contiguous runs
	shortestColumns = 256          // least rows in a task on columns, so that partial results stay small
)

// Fold implements engine.Engine. A task reduces a group of lines, or the same part of each, one tile at a time.
func (Engine) Fold(dst []engine.Rows, f engine.Fold) error {
	lines, length := f.Lines()
	group, shortest := min(max(rowsAcross, parallel.Grain(length)), mostLines), 1
	if f.Columns {
		// Partial results for many columns cost more to store and merge, so use longer parts, as long as enough remain.
		group, shortest = mostLines, max(shortestColumns, min(lines/4, mostLines/4, length/16))
	}
	group = min(group, lines)
	groups := parallel.Chunks(lines, group)
	span := max(shortest, parallel.Grain(group), parallel.Chunks(length, parallel.Chunks(foldTasks, groups)))
	parts := parallel.Chunks(length, span)
	grain := max(parallel.Grain(group*min(span, length)), groups*parts/foldTasks) // each chunk allocates a tile

	finish := func(first int, found [][]running) {
		for r, result := range f.Results {
			for i := range found[r] {
				dst[r].Host[first+i] = found[r][i].result(result)
			}
		}
	}
	partials := make([][][]running, groups*parts)
	parallel.For(groups*parts, grain, func(from, to int) {
		t := newTile(&f)
		defer t.release()
		for task := from; task < to; task++ {
			first, start := task/parts*group, task%parts*span
			found := t.reduce(first, min(first+group, lines), start, min(start+span, length))
			if parts == 1 {
				finish(first, found)
			} else {
				partials[task], t.found = found, nil
			}
		}
	})
	if parts > 1 {
		parallel.For(groups, 1, func(g, _ int) {
			finish(g*group, mergeParts(f.Results, partials[g*parts:(g+1)*parts]))
		})
	}
	return nil
}

// mergeParts merges consecutive parts of some lines into the first.
func mergeParts(results []fold.Result, parts [][][]running) [][]running {
	for _, part := range parts[1:] {
		for r, result := range results {
			for i, later := range part[r] {
				if s := &parts[0][r][i]; result.Kind == fold.Sum {
					s.Add(later.Value())
				} else {
					s.offer(later.Sum, later.at)
				}
			}
		}
	}
	return parts[0]
}

// running is the reduction of a line so far. For a sum it is the Total. For a maximum, Sum is the largest term and at is
// its first index.
type running struct {
	rounding.Total
	at int
}

// offer updates a maximum with x, whose index is above all those seen. A NaN wins, and stays.
func (s *running) offer(x float64, at int) {
	if !(x < s.Sum) && !math.IsNaN(s.Sum) {
		if x != s.Sum {
			s.at = at
		}
		s.Sum = max(s.Sum, x)
	}
}

func (s *running) result(r fold.Result) float64 {
	switch {
	case r.Kind == fold.Sum:
		return s.Value()
	case r.Kind == fold.ArgMax:
		return float64(s.at)
	case r.Negated:
		return -s.Sum
	}
	return s.Sum
}

// alongRows reduces each row of terms, whose first column has the given index, into its own state.
func alongRows(kind fold.Kind, states []running, terms []float64, width, index int) {
	for i := range len(terms) / width {
		s, row := &states[i], terms[i*width:(i+1)*width]
		if kind == fold.Sum {
			s.Add(plainSum(row))
			continue
		}
		best := *s
		for j := 0; j < width; {
			j += leadingBelow(row[j:], best.Sum)
			for end := min(j+streamBlock, width); j < end; j++ {
				best.offer(row[j], index+j)
			}
		}
		*s = best
	}
}

// downColumns reduces each column of terms, whose first row has the given index, into its own state.
func downColumns(kind fold.Kind, states []running, terms []float64, index int) {
	for ; len(terms) > 0; terms, index = terms[len(states):], index+1 {
		row := terms[:len(states)]
		if kind == fold.Sum {
			for j, x := range row {
				states[j].Add(x)
			}
			continue
		}
		for j, x := range row {
			states[j].offer(x, index)
		}
	}
}

// columnSums holds a compensated sum for each position in a tile, so that columns are summed element-wise. The positions
// are one row of a task's columns, or several whole rows of a narrow matrix.
type columnSums struct{ sums, lost []float64 }

func (p columnSums) add(first int, terms []float64) {
	sums, lost := p.sums[first:], p.lost[first:]
	for i := addCompensatedVectors(sums, lost, terms); i < len(terms); i++ {
		sum, dropped := rounding.Sum(sums[i], terms[i])
		sums[i], lost[i] = sum, lost[i]+dropped
	}
}

// moveTo adds the given number of rows of sums to their columns' states, and clears them.
func (p columnSums) moveTo(states []running, rows int) {
	for row := range rows {
		for j := range states {
			at := row*len(states) + j
			if states[j].Add(p.sums[at]); !math.IsInf(p.sums[at], 0) {
				states[j].Add(p.lost[at])
			}
			p.sums[at], p.lost[at] = 0, 0
		}
	}
}

// plainSum keeps four sums, so that no addition waits for the one before.
func plainSum(x []float64) float64 {
	var b, c, d float64
	a, done := sumVectors(x)
	for x = x[done:]; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
	}
	for _, v := range x {
		a += v
	}
	return (a + b) + (c + d)
}
