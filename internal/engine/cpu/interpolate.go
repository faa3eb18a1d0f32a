package cpu

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// interpolatedRun is how many cells are done at a time, so that their slopes stay in cache.
const interpolatedRun = 1 << 11

// Interpolate implements engine.Engine.
func (Engine) Interpolate(dst, y engine.Rows, p engine.Interpolation) (float64, error) {
	runs := parallel.Chunks(dst.Len, interpolatedRun)
	grain := parallel.Grain(4 * min(dst.Len, interpolatedRun))
	each := func(do func(w *stretch, member, from, to int) float64, record func(run int, result float64)) {
		parallel.For(dst.Members()*runs, grain, func(first, last int) {
			size := min(dst.Len, interpolatedRun) + 2*engine.SplineMargin + 5
			room := borrow(3 * size)
			defer scratches.Put(room)
			w := &stretch{Interpolation: &p, room: [3][]float64{(*room)[:size], (*room)[size:][:size], (*room)[2*size:]}}
			for run := first; run < last; run++ {
				member, from := run/runs, run%runs*interpolatedRun
				w.load(y.Host[member*y.Stride:][:y.Len], from, min(from+interpolatedRun, dst.Len))
				record(run, do(w, member, from, w.to))
			}
		})
	}
	var turns []float64 // the largest of each run
	if p.Rule == engine.Akima {
		turns = make([]float64, dst.Members()*runs)
		each(func(w *stretch, _, _, _ int) float64 { return w.largestTurn() }, func(run int, turn float64) { turns[run] = turn })
		for own := range slices.Chunk(turns, runs) {
			own[0] = slices.Max(own)
		}
	}
	bounds := make([]float64, parallel.Chunks(dst.Members()*runs, grain))
	each(func(w *stretch, member, from, to int) float64 {
		rows, values := dst.Host[member*dst.Stride+from*dst.Width:][:(to-from)*dst.Width], w.y[from-w.first:]
		switch p.Rule {
		case engine.Linear:
			return linearRows(rows, values)
		case engine.Pchip:
			return HermiteRows(rows, p.X[from:], values, w.monotoneSlopes())
		case engine.Akima:
			return HermiteRows(rows, p.X[from:], values, w.akimaSlopes(turns[member*runs]))
		}
		return HermiteRows(rows, p.X[from:], values, w.splineSlopes())
	}, func(run int, bound float64) { bounds[run/grain] = max(bounds[run/grain], bound) })
	return slices.Max(bounds), nil
}

// A stretch is one member's cells [from, to), with the samples from first on that their slopes depend on.
type stretch struct {
	*engine.Interpolation
	from, to, first int
	y               []float64
	room            [3][]float64 // for y, the chords and the slopes
}

func (w *stretch) cells() int { return len(w.X) - 1 }

func (w *stretch) load(y []float64, from, to int) {
	margin, cells := 2, w.cells()
	if w.Rule >= engine.Spline {
		margin = engine.SplineMargin
	}
	first, last := from-margin, to+margin
	if w.Rule != engine.PeriodicSpline {
		first, last = max(first, 0), min(last, cells)
	}
	if w.from, w.to, w.first = from, to, first; w.Order == nil && w.Rule != engine.PeriodicSpline {
		w.y = y[first : last+1]
		return
	}
	w.y = w.room[0][:last+1-first]
	for k := range w.y {
		i := first + k
		if w.Rule == engine.PeriodicSpline {
			i = (i%cells + cells) % cells
		}
		if w.Order != nil {
			i = w.Order[i]
		}
		w.y[k] = y[i]
	}
}

// chords returns the slopes across the cells from−2 to to+1. Beyond the ends they go on changing at the same rate.
func (w *stretch) chords() []float64 {
	chords := w.room[1][:w.to-w.from+4]
	inner, x := chords[w.first-(w.from-2):][:len(w.y)-1], w.X[w.first:][:len(w.y)]
	for i := chordVectors(inner, x, w.y); i < len(inner); i++ {
		inner[i] = (w.y[i+1] - w.y[i]) / (x[i+1] - x[i])
	}
	lead, last := w.first-(w.from-2), len(inner)-1
	next := min(1, last)
	for k := range lead {
		chords[k] = inner[0] + float64(lead-k)*(inner[0]-inner[next])
	}
	for k := lead + len(inner); k < len(chords); k++ {
		chords[k] = inner[last] + float64(k-lead-last)*(inner[last]-inner[last-next])
	}
	return chords
}

// monotoneSlopes are Fritsch and Butland's: a weighted harmonic mean of the chords, or 0 where those differ in sign.
func (w *stretch) monotoneSlopes() []float64 {
	chords, slopes, x, cells := w.chords()[1:], w.room[2][:w.to-w.from+1], w.X, w.cells()
	first, last := max(w.from, 1), min(w.to, cells-1)
	innerSlopes(slopes[first-w.from:last+1-w.from], x[first-1:], chords[first-w.from:])
	next := min(1, cells-1)
	if w.from == 0 {
		slopes[0] = monotoneEndSlope(x[1]-x[0], x[next+1]-x[next], chords[1], chords[1+next])
	}
	if n := w.to - w.from; w.to == cells {
		slopes[n] = monotoneEndSlope(x[cells]-x[cells-1], x[cells-next]-x[cells-next-1], chords[n], chords[n-next])
	}
	return slopes
}

// innerSlopes sets slopes[i] to the monotone slope at x[i+1], which lies between chords i and i+1.
func innerSlopes(slopes, x, chords []float64) {
	for i := innerSlopeVectors(slopes, x, chords); i < len(slopes); i++ {
		left, right := chords[i], chords[i+1]
		before, after := x[i+1]-x[i], x[i+2]-x[i+1]
		// The weights add up to 1, so nothing overflows. Masking the result spares noise a branch that it would often miss.
		share := (before + 2*after) / (3 * (before + after))
		slope := math.Float64bits(right * (left / (share*right + (1-share)*left)))
		opposite := uint64(int64(math.Float64bits(left)^math.Float64bits(right)) >> 63)
		if slopes[i] = math.Float64frombits(slope &^ opposite); left == 0 {
			slopes[i] = 0
		}
	}
}

// ParabolaEndSlope returns the slope at the outer end of one cell, of the parabola across it and the next.
func ParabolaEndSlope(width, nextWidth, chord, nextChord float64) float64 {
	return chord + (chord-nextChord)*(width/(width+nextWidth))
}

// monotoneEndSlope is the parabola's end slope, held to the range in which the end cell is monotone.
func monotoneEndSlope(width, nextWidth, chord, nextChord float64) float64 {
	slope := ParabolaEndSlope(width, nextWidth, chord, nextChord)
	return min(max(slope, min(3*chord, 0)), max(3*chord, 0))
}

// turns returns by how much the chords change on each side of the sample that lies between the middle two.
func turns(chords []float64) (left, right float64) {
	return math.Abs(chords[1] - chords[0]), math.Abs(chords[3] - chords[2])
}

func (w *stretch) largestTurn() (largest float64) {
	for chords := w.chords(); len(chords) >= 4; chords = chords[1:] {
		left, right := turns(chords)
		largest = max(largest, left+right)
	}
	return largest
}

func (w *stretch) akimaSlopes(largestTurn float64) []float64 {
	chords, slopes := w.chords(), w.room[2][:w.to-w.from+1]
	for i := range slopes {
		// Where two straight stretches meet, the changes of slope are only rounding errors. The threshold is SciPy's.
		if left, right := turns(chords[i:]); left+right <= 1e-9*largestTurn {
			slopes[i] = (chords[i] + chords[i+3]) / 2
		} else {
			slopes[i] = chords[i+1] + (chords[i+2]-chords[i+1])*(left/(left+right))
		}
	}
	return slopes
}

func (w *stretch) splineSlopes() []float64 {
	y, slopes, last := w.y, w.room[2][:len(w.y)], len(w.y)-1
	equations := w.Equations
	if w.Rule == engine.PeriodicSpline {
		equations = make([]engine.Equation, len(y))
		for k := range equations {
			equations[k] = w.Equations[((w.first+k)%w.cells()+w.cells())%w.cells()]
		}
	} else {
		equations = equations[w.first:][:len(y)]
	}
	// At an end of the margin the end's formula is wrong, but nothing of that reaches the cells.
	next := min(2, last)
	offset := equations[0].Near*(y[1]-y[0]) + equations[0].Far*(y[next]-y[1]) + w.Given[0]
	slopes[0] = offset
	// Both sweeps take two samples at a step, which halves the time spent waiting for the step before.
	k := 1
	for ; k+1 < last; k += 2 {
		e, next := &equations[k], &equations[k+1]
		rise := y[k+1] - y[k]
		own := e.Near*(y[k]-y[k-1]) + e.Far*rise
		slopes[k] = own - e.Carry*offset
		offset = (next.Near*rise + next.Far*(y[k+2]-y[k+1]) - next.Carry*own) + next.Carry*e.Carry*offset
		slopes[k+1] = offset
	}
	if e := &equations[k]; k < last {
		offset = e.Near*(y[k]-y[k-1]) + e.Far*(y[k+1]-y[k]) - e.Carry*offset
		slopes[k] = offset
	}
	e := &equations[last]
	slope := e.Near*(y[last+1-next]-y[last-next]) + e.Far*(y[last]-y[last+1-next]) + w.Given[1] - e.Carry*offset
	slopes[last] = slope
	for k = last - 1; k > 0; k -= 2 {
		own, gain, nextGain := slopes[k], equations[k].Gain, equations[k-1].Gain
		slopes[k] = own - gain*slope
		slope = (slopes[k-1] - nextGain*own) + nextGain*gain*slope
		slopes[k-1] = slope
	}
	if k == 0 {
		slopes[0] -= equations[0].Gain * slope
	}
	return slopes[w.from-w.first : w.to-w.first+1]
}

func linearRows(rows, y []float64) (bound float64) {
	for i := range len(rows) / 2 {
		left, right := y[i]/2, y[i+1]/2
		rows[2*i], rows[2*i+1] = left+right, right-left
		bound = max(bound, math.Abs(left)+math.Abs(right))
	}
	return bound
}

// HermiteRows writes the Legendre rows of the cubics with these values and slopes, and returns a bound on them.
func HermiteRows(rows, x, y, slopes []float64) (bound float64) {
	x, y = x[:len(slopes)], y[:len(slopes)]
	bound, done := hermiteVectors(rows, x, y, slopes)
	for i := done + 1; i < len(slopes); i++ {
		width, halfRise := x[i]-x[i-1], (y[i]-y[i-1])/2
		quadratic := width * (slopes[i] - slopes[i-1]) * (1.0 / 12)
		cubic := (width*(slopes[i]+slopes[i-1]) - 4*halfRise) * (1.0 / 20)
		mean, linear := y[i-1]+halfRise-quadratic, halfRise-cubic
		row := rows[4*i-4 : 4*i : 4*i]
		row[0], row[1], row[2], row[3] = mean, linear, quadratic, cubic
		// Squares cost less than absolute values, and the caller looks at the rows itself if the bound overflows.
		bound += mean*mean + linear*linear + (quadratic*quadratic + cubic*cubic)
	}
	const underflow = 1e-150
	return math.Sqrt(bound)*(1+1e-9) + underflow
}
