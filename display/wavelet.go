package display

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/piecewisepoly/piecewise/display/internal/render"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/wavelet"
)

// stacked draws figures of the default width one above the other.
func stacked(figures ...*Figure) render.Picture {
	var pictures []render.Picture
	whole := render.Picture{Width: defaultWidth}
	for _, fig := range figures {
		p := fig.picture()
		pictures, whole.Height = append(pictures, p), whole.Height+p.Height
	}
	whole.Draw = func(c draw.Canvas) {
		for _, p := range pictures {
			p.Draw(draw.Crop(c, 0, 0, c.Size().Y-p.Height, 0))
			c.Max.Y -= p.Height
		}
	}
	return whole
}

func (fig *Figure) tall(inches float64) *Figure {
	return fig.Size(float64(defaultWidth/vg.Inch), inches)
}

// waveletView shows a wavelet family's functions and their duals, or why they do not exist.
type waveletView struct{ family wavelet.Family }

func (v waveletView) figures() (figures []*Figure, notes []string) {
	sides := []wavelet.Family{v.family}
	if !v.family.Orthonormal() {
		sides = append(sides, v.family.Dual())
	}
	for _, w := range sides {
		phis, psis, err := w.Functions()
		switch {
		case err != nil:
			notes = append(notes, err.Error())
		case len(phis) == 1:
			// Exponential tails would leave the plot nearly empty.
			const unseen = 1e-4
			phi, _ := phis[0].Trim(unseen)
			psi, _ := psis[0].Trim(unseen)
			figures = append(figures, Plot(phi, psi).Labels("φ", "ψ").Title(w.String()).tall(2.8))
		default:
			numbered := func(name string, fs []ppoly.Poly) *Figure {
				fig := Plot().tall(2.8)
				for i, f := range fs {
					fig.Add(name+strconv.Itoa(i), f)
				}
				return fig
			}
			figures = append(figures, numbered("φ", phis).Title(w.String()), numbered("ψ", psis))
		}
	}
	return figures, notes
}

func (v waveletView) String() string {
	figures, notes := v.figures()
	var parts []string
	for _, fig := range figures {
		parts = append(parts, fig.String())
	}
	return strings.Join(append(parts, notes...), "\n")
}

func (v waveletView) message() pipe.Message {
	figures, notes := v.figures()
	if len(figures) == 0 {
		return Markup{Text: v.String()}.message()
	}
	picture, table := stacked(figures...), Markup{Text: v.String()}
	for _, note := range notes {
		table.HTML += htmlTable(note, nil)
	}
	return withTable(pictureMessage(picture, table.Text), table)
}

// limitView shows the function that a cascade reached, under its report.
func limitView(l wavelet.Limit) view { return Plot(l.Phi).Title(l.String()) }

// levelsView shows a decomposition: its sum, each level's wavelets on a line of their own, and a table.
type levelsView struct{ d wavelet.Decomposition }

func (v levelsView) table() Markup {
	coarse, fine := v.d.Levels()
	// Row 0 is for the scaling functions.
	terms, largest := make([]int, fine-coarse+1), make([]float64, fine-coarse+1)
	for t := range v.d.Terms() {
		i := t.Level - coarse + 1
		if t.Scaling {
			i = 0
		}
		terms[i], largest[i] = terms[i]+1, max(largest[i], math.Abs(t.Coefficient))
	}
	return grid{
		caption:    fmt.Sprintf("%v, residual: %.3g", v.d, v.d.Residual()),
		rows:       len(terms),
		columns:    3,
		corner:     "level",
		columnName: func(j int) string { return []string{"terms", "largest", "L2 norm"}[j] },
		row: func(i int) (string, func(int) string) {
			name, level, part := "ψ", coarse+i-1, v.d.Detail
			if i == 0 {
				name, level, part = "φ", coarse, v.d.Approximation
			}
			entries := []string{strconv.Itoa(terms[i]), sixDigits(largest[i]), sixDigits(part(level).Norm())}
			return fmt.Sprint(name, " ", level), func(j int) string { return entries[j] }
		},
	}.markup()
}

func (v levelsView) String() string { return v.table().Text }

func (v levelsView) message() pipe.Message {
	const (
		maxLevels = 20
		maxLabels = 10
		rounding  = 1e-12
	)
	table, f := v.table(), v.d.Original()
	if f.Len() == 0 {
		return table.message()
	}
	lo, hi := f.Bounds()
	coarse, fine := v.d.Levels()
	figures := []*Figure{Plot(v.d.Reconstruct(), v.d.Approximation(coarse)).
		Labels("all terms", "scaling functions").Title(v.d.String()).XRange(lo, hi).tall(2.6)}
	if fine = min(fine, coarse+maxLevels); fine > coarse {
		levels := Plot().Title(fmt.Sprintf("The wavelets of levels %d to %d, each scaled to one height", coarse, fine-1)).YLabel("level").XRange(lo, hi).
			YRange(float64(coarse)-0.6, float64(fine)-0.4).tall(min(max(1.3+0.3*float64(fine-coarse), 2), 6))
		floor := rounding * f.NormMax()
		for j := coarse; j < fine; j++ {
			detail, scale := v.d.Detail(j).Restrict(lo, hi), 0.0
			if height := detail.NormMax(); height > floor {
				scale = min(0.45/height, math.MaxFloat64)
			}
			label := ""
			if fine-coarse <= maxLabels {
				label = fmt.Sprint("level ", j)
			}
			levels.Add(label, ppoly.Combine([]float64{scale, float64(j)}, []ppoly.Poly{detail, ppoly.Box(lo, hi)}))
		}
		figures = append(figures, levels)
	}
	return withTable(pictureMessage(stacked(figures...), table.Text), table)
}
