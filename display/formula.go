package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly"
)

const (
	maxTerms = 8
	// maxFractionPart bounds numerators and denominators, so that a match by chance stays rare.
	maxFractionPart = 5040
)

// Formula returns f case by case, in LaTeX and as text. Each case is in powers of (x − a)/h, for the cell of width h
// that starts at a: powers of x itself would lose their digits away from the origin.
// A coefficient that is a simple fraction to twelve digits is written as one, and any other to six digits.
// Of many cells or terms, the first and last are kept.
func Formula(f ppoly.Poly) Markup {
	if f.Len() == 0 {
		return Markup{Text: "f(x) = 0", LaTeX: "f(x) = 0"}
	}
	return Markup{
		Text:  "f(x) =\n  " + strings.Join(plain.cases(f), "\n  "),
		LaTeX: "f(x) = \\begin{cases}\n" + strings.Join(latex.cases(f), " \\\\[4pt]\n") + "\n\\end{cases}",
	}
}

// A notation holds the format strings of one way to write mathematics.
type notation struct {
	fraction, scientific, quotient string
	when, otherwise                string
	atMost, moreTerms, moreCases   string
	power                          func(k int) string
}

var (
	plain = notation{
		fraction: "%d/%d", scientific: "%se%d", quotient: "((%s)/%s)",
		when: "%s  for %s", otherwise: "0  otherwise",
		atMost: "≤", moreTerms: "…", moreCases: "⋮",
		power: superscript,
	}
	latex = notation{
		fraction: `\frac{%d}{%d}`, scientific: `%s \cdot 10^{%d}`, quotient: `\left(\frac{%s}{%s}\right)`,
		when: "%s & %s", otherwise: `0 & \text{otherwise}`,
		atMost: `\le`, moreTerms: `\cdots`, moreCases: `\quad\vdots`,
		power: func(k int) string { return "^{" + strconv.Itoa(k) + "}" },
	}
)

func (n notation) cases(f ppoly.Poly) []string {
	var cases []string
	for _, i := range headAndTail(f.Len(), maxRows) {
		if i == elided {
			cases = append(cases, n.moreCases)
			continue
		}
		lo, hi, below := shownBreak(f, i), shownBreak(f, i+1), "<"
		if i == f.Len()-1 {
			below = n.atMost
		}
		where := strings.Join([]string{n.number(position(lo)), n.atMost, "x", below, n.number(position(hi))}, " ")
		cases = append(cases, fmt.Sprintf(n.when, n.polynomial(shownCoeffs(f, i), n.variable(f, i)), where))
	}
	switch lo, hi := shownBreak(f, 0), shownBreak(f, f.Len()); (*core.Func)(&f).Outside() {
	case engine.Unknown:
		return cases
	case engine.Cumulative:
		total := n.polynomial([]float64{f.At(math.Inf(1))}, "")
		return append(cases, fmt.Sprintf(n.when, "0", "x < "+n.number(position(lo))), fmt.Sprintf(n.when, total, "x > "+n.number(position(hi))))
	}
	return append(cases, n.otherwise)
}

// variable writes (x − start)/width so that a power can follow, as (mx − k) where m and k are modest whole numbers.
func (n notation) variable(f ppoly.Poly, cell int) string {
	start, width := f.Break(cell), f.Break(cell+1)-f.Break(cell)
	minus := func(x string, a float64) string {
		if a == 0 {
			return x
		}
		return x + signed(a > 0) + n.number(position(math.Abs(a)))
	}
	modest := func(v float64) bool { return v == math.Round(v) && math.Abs(v) < 1e9 }
	switch m := 1 / width; {
	case width == 1 && start == 0:
		return "x"
	case width == 1:
		return "(" + minus("x", shownBreak(f, cell)) + ")"
	case m > 1 && modest(m) && modest(m*start):
		return "(" + minus(position(m)+"x", m*start) + ")"
	}
	return fmt.Sprintf(n.quotient, minus("x", shownBreak(f, cell)), n.number(sixDigits(width)))
}

func (n notation) polynomial(coeffs []float64, variable string) string {
	var terms []string
	for k, c := range coeffs {
		if c == 0 {
			continue
		}
		term := n.coefficient(math.Abs(c))
		if k > 0 {
			if term == "1" {
				term = variable
			} else {
				term += " " + variable
			}
			if k > 1 {
				term += n.power(k)
			}
		}
		terms = append(terms, signed(c < 0)+term)
	}
	sum := ""
	for _, i := range headAndTail(len(terms), maxTerms) {
		if i == elided {
			sum += signed(false) + n.moreTerms
		} else {
			sum += terms[i]
		}
	}
	if rest, negative := strings.CutPrefix(sum, signed(true)); negative {
		return "-" + rest
	}
	if sum == "" {
		return "0"
	}
	return strings.TrimPrefix(sum, signed(false))
}

func signed(negative bool) string {
	if negative {
		return " - "
	}
	return " + "
}

func (n notation) coefficient(c float64) string {
	for q := 1; float64(q)*max(c, 1) <= maxFractionPart; q++ {
		scaled := c * float64(q)
		if p := math.Round(scaled); math.Abs(scaled-p) <= roundingNoise*p {
			if q == 1 {
				return position(p)
			}
			return fmt.Sprintf(n.fraction, int(p), q)
		}
	}
	return n.number(sixDigits(c))
}

// number rewrites the exponent of a number that strconv has formatted.
func (n notation) number(s string) string {
	mantissa, exponent, _ := strings.Cut(s, "e")
	if e, err := strconv.Atoi(exponent); err == nil {
		return fmt.Sprintf(n.scientific, mantissa, e)
	}
	return s
}
