package spline

import (
	"math"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// Cubic returns the cubic spline through the samples, which has two continuous derivatives.
//
// By default its ends are not-a-knot: the first two cells are one cubic, and so are the last two. Through two samples
// that is the line, and through three the parabola. [Natural], [Clamped] and [Periodic] choose other ends.
func Cubic(x, y []float64, opts ...Option) (ppoly.Poly, error) {
	return interpolate(opCubic, x, y, nil, opts, func(s *samples, set settings) ppoly.Poly {
		if set.ends == periodic {
			s.checkPeriod()
		}
		system := slopeSystem{s, set.ends, set.endSlopes}
		return assemble(s.op, s.mesh, 3, 3, system.fill)
	})
}

func (s *samples) checkPeriod() {
	if last := s.mesh.N; math.Abs(s.y[0]-s.y[last]) > 1e-12*largest(s.y) {
		panic(fault.New(s.op, fault.Invalid, "a periodic spline needs equal end values, but y[%d] is %v and y[%d] is %v", s.place(0), s.y[0], s.place(last), s.y[last]))
	}
}

// slopeSystem is the tridiagonal system for a cubic spline's slopes.
//
// On any spacing its diagonal is twice the sum of the other entries, so one slope's effect on the others at least
// halves with each sample. A tile of cells is therefore solved alone, with a margin across which the error of its
// unknown end slopes decays far below rounding. Tiles stay in cache, run on every core, and need no special case for a
// period.
type slopeSystem struct {
	*samples
	ends      endCondition
	endSlopes [2]float64
}

const (
	tileCells = 1 << 11
	margin    = 128
)

// reducedRow is an equation after elimination: slope = offset − gain·(the next slope in the direction of elimination).
type reducedRow struct{ gain, offset float64 }

// chord is the width of a cell, and the slope across it.
type chord struct{ width, slope float64 }

// next eliminates r from the equation at the sample between two cells, where continuity of the second derivative gives
// ahead.width·s₋ + 2(behind.width + ahead.width)·s + behind.width·s₊ = 3(ahead.width·behind.slope + behind.width·ahead.slope).
func (r reducedRow) next(behind, ahead chord) reducedRow {
	pivot := 2*(behind.width+ahead.width) - ahead.width*r.gain
	return reducedRow{behind.width / pivot, (3*(ahead.width*behind.slope+behind.width*ahead.slope) - ahead.width*r.offset) / pivot}
}

// tile is scratch for the cells of one tile and its margins.
type tile struct {
	chords  []chord
	reduced []reducedRow
	slopes  []float64
}

func (s slopeSystem) fill(rows []float64, from int) (bound float64) {
	size := min(len(rows)/4, tileCells) + 2*margin
	if s.ends != periodic {
		size = min(size, s.mesh.N)
	}
	t := tile{make([]chord, size), make([]reducedRow, size+1), make([]float64, size+1)}
	for ; len(rows) > 0; from += tileCells {
		cells := min(len(rows)/4, tileCells)
		bound = max(bound, hermiteRows(rows, s.x[from:], s.y[from:], s.slopes(t, from, from+cells)))
		rows = rows[4*cells:]
	}
	return bound
}

// slopes returns the slopes at the samples [from, to], in t's memory.
func (s slopeSystem) slopes(t tile, from, to int) []float64 {
	cells := s.mesh.N
	first, last := from-margin, to+margin
	var left, right reducedRow
	if s.ends != periodic {
		if first <= 0 {
			first, left = 0, s.end(0, 1, s.endSlopes[0])
		}
		if last >= cells {
			last, right = cells, s.end(cells-1, cells-2, s.endSlopes[1])
		}
	}
	t.chords = t.chords[:last-first]
	for rest, cell := t.chords, (first%cells+cells)%cells; len(rest) > 0; cell = 0 {
		n := min(len(rest), cells-cell)
		writeChords(rest[:n], s.x[cell:], s.y[cell:])
		rest = rest[n:]
	}
	t.solve(left, right)
	return t.slopes[from-first : to-first+1]
}

func writeChords(dst []chord, x, y []float64) {
	x, y = x[:len(dst)+1], y[:len(dst)+1]
	for i := range dst {
		width := x[i+1] - x[i]
		dst[i] = chord{width, (y[i+1] - y[i]) / width}
	}
}

// solve fills in the slopes. It eliminates from both ends at once, so that the processor can overlap the two
// chains of dependent divisions.
func (t tile) solve(left, right reducedRow) {
	chords, n := t.chords, len(t.chords)
	reduced, slopes := t.reduced[:n+1], t.slopes[:n+1]
	i, j := 0, n
	reduced[i], reduced[j] = left, right
	for j-i > 2 {
		i, j = i+1, j-1
		left, right = left.next(chords[i-1], chords[i]), right.next(chords[j], chords[j-1])
		reduced[i], reduced[j] = left, right
	}
	if j-i == 2 {
		i++
		left = left.next(chords[i-1], chords[i])
		reduced[i] = left
	}
	below := (left.offset - left.gain*right.offset) / (1 - left.gain*right.gain)
	above := below
	for ; j <= n; i, j = i-1, j+1 {
		above = reduced[j].offset - reduced[j].gain*above
		slopes[i], slopes[j] = below, above
		if i > 0 {
			below = reduced[i-1].offset - reduced[i-1].gain*below
		}
	}
	slopes[0] = below
}

// end returns the end condition, as an equation between the slopes at the outer and the inner end of an end cell.
func (s slopeSystem) end(cell, next int, given float64) reducedRow {
	width, slope := s.secant(cell)
	switch {
	case s.ends == clamped:
		return reducedRow{0, given}
	case s.ends == natural || s.mesh.N == 1:
		return reducedRow{0.5, 1.5 * slope}
	case s.mesh.N == 2:
		return reducedRow{0, s.parabolaEndSlope(cell, next)}
	}
	nextWidth, nextSlope := s.secant(next)
	share, ratio := width/(width+nextWidth), width/nextWidth
	return reducedRow{1 + ratio, (2+share)*slope + share*ratio*nextSlope}
}
