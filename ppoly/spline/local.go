package spline

import (
	"cmp"
	"math"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// Pchip returns the piecewise cubic of Fritsch and Butland, which is monotone between neighbouring samples and so never
// overshoots. Its derivative is continuous. No option applies to it.
func Pchip(x, y []float64, opts ...Option) (ppoly.Poly, error) {
	return interpolate("spline.Pchip", x, y, nil, opts, func(s *samples, _ settings) ppoly.Poly {
		return s.withSlopes(s.monotoneSlope)
	})
}

func (s *samples) monotoneSlope(i int) float64 {
	switch cells := s.mesh.N; {
	case cells == 1:
		_, slope := s.secant(0)
		return slope
	case i == 0:
		return s.monotoneEndSlope(0, 1)
	case i == cells:
		return s.monotoneEndSlope(cells-1, cells-2)
	}
	before, left := s.secant(i - 1)
	after, right := s.secant(i)
	if sign(left)*sign(right) <= 0 {
		return 0
	}
	share := (1 + after/(before+after)) / 3
	return 1 / (share/left + (1-share)/right)
}

// monotoneEndSlope is the parabola's end slope, held to the range in which the end cell is monotone.
func (s *samples) monotoneEndSlope(end, next int) float64 {
	slope := s.parabolaEndSlope(end, next)
	_, chord := s.secant(end)
	if sign(slope) != sign(chord) {
		return 0
	}
	return math.Copysign(min(math.Abs(slope), 3*math.Abs(chord)), chord)
}

// parabolaEndSlope returns the slope at the outer end of one cell, of the parabola across it and the next.
func (s *samples) parabolaEndSlope(end, next int) float64 {
	width, chord := s.secant(end)
	nextWidth, nextChord := s.secant(next)
	return chord + (chord-nextChord)*(width/(width+nextWidth))
}

func sign(v float64) int { return cmp.Compare(v, 0) }

// Akima returns Akima's piecewise cubic, whose slope at a sample leans to the side where the chords turn less, so that
// an outlier disturbs only its neighbours. Its derivative is continuous. No option applies to it.
func Akima(x, y []float64, opts ...Option) (ppoly.Poly, error) {
	return interpolate("spline.Akima", x, y, nil, opts, func(s *samples, _ settings) ppoly.Poly {
		// Sample i lies between chords i+1 and i+2.
		chords := s.continuedChords()
		turns := func(i int) (left, right float64) {
			return math.Abs(chords[i+1] - chords[i]), math.Abs(chords[i+3] - chords[i+2])
		}
		// Where two straight stretches meet, the changes of slope are only rounding errors. The threshold is SciPy's.
		negligible := 0.0
		for i := range s.x {
			left, right := turns(i)
			negligible = max(negligible, 1e-9*(left+right))
		}
		return s.withSlopes(func(i int) float64 {
			left, right := turns(i)
			if left+right <= negligible {
				return (chords[i] + chords[i+3]) / 2
			}
			return chords[i+1] + (chords[i+2]-chords[i+1])*(left/(left+right))
		})
	})
}

// continuedChords returns the slopes of the chords, and two more beyond each end that go on changing at the same rate.
func (s *samples) continuedChords() []float64 {
	cells := s.mesh.N
	chords := make([]float64, cells+4)
	inner := chords[2 : cells+2]
	for i := range inner {
		_, inner[i] = s.secant(i)
	}
	next := min(1, cells-1)
	first, last := inner[0]-inner[next], inner[cells-1]-inner[cells-1-next]
	chords[0], chords[1] = inner[0]+2*first, inner[0]+first
	chords[cells+2], chords[cells+3] = inner[cells-1]+last, inner[cells-1]+2*last
	return chords
}
