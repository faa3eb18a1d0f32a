package adapt

import (
	"math"
	"slices"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
)

// Point is a sample Y at X+DX, which is T of the way across a cell. The sum is kept in two parts because a Source that
// knows polynomials can use digits that X+DX would round away.
type Point struct{ X, DX, T, Y, Noise, Residual float64 }

// Excess returns by how much the residual is larger than the noise.
func (p *Point) Excess() float64 { return math.Abs(p.Residual) - p.Noise }

// Trial is a piece with the samples that it was fitted to.
type Trial struct {
	Piece
	// Points holds the rule's nodes and then the two ends. The ends take no part in the fit, and only check it.
	Points []Point
	// Passes is how often the fit is applied to its own residuals. The second pass removes the first one's rounding.
	// A Source that moves the nodes needs more.
	Passes int

	rule *Rule
}

// Nodes returns the points without the ends.
func (t *Trial) Nodes() []Point { return t.Points[:len(t.Points)-2] }

// Ends returns the points at the two ends.
func (t *Trial) Ends() []Point { return t.Points[len(t.Points)-2:] }

func (t *Trial) start(lo, hi float64, rule *Rule) {
	width := len(rule.analysis)
	t.Piece = Piece{Lo: lo, Hi: hi, Row: slices.Grow(t.Row[:0], width)[:width], Verdict: Verdict{Needed: width}}
	t.Points, t.Passes, t.rule = t.Points[:0], 2, rule
	for _, node := range rule.nodes {
		t.Points = append(t.Points, Point{X: lo, DX: (hi - lo) * node, T: node})
	}
	t.Points = append(t.Points, Point{X: lo}, Point{X: hi, T: 1})
}

// solve sets the row, the residuals and the peak.
func (t *Trial) solve() {
	clear(t.Row)
	t.Row[0] = t.Points[len(t.rule.nodes)/2].Y // so that a constant comes out exactly
	for i := range t.Points {
		p := &t.Points[i]
		if p.Residual = p.Y - t.Row[0]; math.Abs(p.Y) > t.Peak {
			t.Peak = math.Abs(p.Y)
		}
	}
	for range t.Passes {
		for k, weights := range t.rule.analysis {
			sum := 0.0
			for i, w := range weights {
				sum += w * t.Points[i].Residual
			}
			t.Row[k] += sum
		}
		t.setResiduals()
	}
}

func (t *Trial) setResiduals() {
	points := t.Points
	for ; len(points) >= 4; points = points[4:] {
		p := (*[4]Point)(points)
		a, b, c, d := legendre.EvalFour(t.Row, 2*p[0].T-1, 2*p[1].T-1, 2*p[2].T-1, 2*p[3].T-1)
		p[0].Residual, p[1].Residual, p[2].Residual, p[3].Residual = p[0].Y-a, p[1].Y-b, p[2].Y-c, p[3].Y-d
	}
	for i := range points {
		points[i].Residual = points[i].Y - legendre.Eval(t.Row, points[i].T)
	}
}

// WorstPoint returns the point whose residual is furthest above its noise.
func (t *Trial) WorstPoint() *Point {
	worst := &t.Points[0]
	for i := range t.Points {
		if p := &t.Points[i]; p.Excess() > worst.Excess() {
			worst = p
		}
	}
	return worst
}

// Shorten sets Needed to the fewest coefficients that keep every residual's excess within the limit. It returns the
// largest excess that dropping any of the others leaves, and spoils the residuals.
func (t *Trial) Shorten(limit float64) (excess float64) {
	for t.Needed = len(t.Row); t.Needed > 1; t.Needed-- {
		c, largest := t.Row[t.Needed-1], excess
		for i, basis := range t.rule.basis[t.Needed-1] {
			p := &t.Points[i]
			if p.Residual += c * basis; p.Excess() > limit {
				return excess
			} else if p.Excess() > largest {
				largest = p.Excess()
			}
		}
		excess = largest
	}
	return excess
}
