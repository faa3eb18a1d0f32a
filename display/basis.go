package display

import (
	"fmt"
	"strconv"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// family is the part of galerkin.Basis that a plot needs. Importing it would slow the link of every cell.
type family interface {
	fmt.Stringer
	Len() int
	Func(j int) ppoly.Poly
}

const (
	maxFamilyCurves = 80
	maxFamilyLabels = 10 // as many as a Figure would otherwise number from 1
)

// familyPlot draws every function of a basis. Of a large basis it draws an evenly spaced subset, including both ends.
func familyPlot(b family) *Figure {
	fig, n := Plot().Title(b.String()), b.Len()
	shown := min(n, maxFamilyCurves)
	if shown < n {
		shown = maxFamilyCurves / 2
		fig.Title(fmt.Sprintf("%v, of which %d are shown", b, shown))
	}
	for k := range shown {
		fig.Add("", b.Func(k*(n-1)/max(shown-1, 1)))
	}
	if n <= maxFamilyLabels {
		for j := range n {
			fig.spec.Series[j].Label = "φ" + strconv.Itoa(j)
		}
	}
	return fig
}
