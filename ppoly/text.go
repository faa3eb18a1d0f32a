package ppoly

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/finite"
)

// What String shows of a long function.
const (
	endCells  = 3
	mostTerms = 8
)

// String returns the degree, the mesh and the first and last cells' polynomials in powers of t, to six digits.
func (f Poly) String() string {
	n := f.cells().N
	if n == 0 {
		return "Poly with no cells: the zero function"
	}
	var text strings.Builder
	cells := "1 cell"
	if n > 1 {
		cells = fmt.Sprint(n, " cells")
	}
	fmt.Fprintf(&text, "Poly of degree %d on [%s, %s] in %s, in powers of t (0 to 1 across each cell):",
		f.core().Degree(), formatBreak(f.cells().Lo), formatBreak(f.cells().Hi), cells)
	for i := 0; i < n; i++ {
		if i == endCells && n > 2*endCells+1 {
			i = n - endCells
			fmt.Fprintf(&text, "\n  … %d more cells", n-2*endCells)
		}
		closing := ")"
		if i == n-1 {
			closing = "]"
		}
		fmt.Fprintf(&text, "\n  [%s, %s%s: %s", formatBreak(f.cells().Break(i)), formatBreak(f.cells().Break(i+1)), closing, formatPowers(f.core().ReadRow("String", i)))
	}
	return text.String()
}

// formatBreak keeps every digit, since neighbouring breakpoints may differ only in the last.
func formatBreak(x float64) string {
	if math.Abs(x) >= 1 && math.Abs(x) < 1e16 && x*1024 == math.Trunc(x*1024) {
		return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 10, 64), "0"), ".") // exactly
	}
	if math.Abs(x) >= 1 && math.Abs(x) < 1e16 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// formatPowers leaves out the powers that are rounding noise beside the cell's Legendre row.
func formatPowers(row []float64) string {
	noise := 0.0
	for _, c := range row {
		noise = max(noise, 1e-14*math.Abs(c))
	}
	var terms []string
	for k, c := range powersOf(row) {
		if math.Abs(c) <= noise {
			continue
		}
		if len(terms) == mostTerms {
			terms = append(terms, "…")
			break
		}
		if !finite.Is(c) {
			terms = append(terms, "… (the powers overflow float64)")
			break
		}
		term := strconv.FormatFloat(c, 'g', 6, 64)
		if k > 0 {
			if term == "1" || term == "-1" {
				term = strings.TrimSuffix(term, "1") + "t"
			} else {
				term += " t"
			}
		}
		if k > 1 {
			term += fmt.Sprint("^", k)
		}
		terms = append(terms, term)
	}
	if len(terms) == 0 {
		return "0"
	}
	return strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "- ")
}
