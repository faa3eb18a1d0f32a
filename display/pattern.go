package display

import (
	"fmt"
	"math"

	"gonum.org/v1/plot/vg"

	"github.com/piecewisepoly/piecewise/display/internal/chart"
	"github.com/piecewisepoly/piecewise/display/internal/render"
	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

// sparse is a matrix that knows its non-zeros, such as a galerkin.Matrix.
type sparse interface {
	matrix
	NNZ() int
	DoNonZero(func(i, j int, v float64))
}

const (
	maxPatternTiles = 160 // along a side
	maxPatternTable = 10  // rows and columns of a matrix whose values are shown too
)

// pattern shows where a sparse matrix is not zero.
type pattern struct{ m sparse }

func (p pattern) title() string {
	rows, columns := p.m.Dims()
	return fmt.Sprintf("%d × %d, %s", rows, columns, count(p.m.NNZ(), "non-zero"))
}

func (p pattern) String() string { return "Sparse matrix: " + p.title() + "\n" + matrixTable(p.m).Text }

// tiles gathers the entries in blocks, so that a lone entry of a huge matrix still shows.
func (p pattern) tiles() chart.Tiles {
	rows, columns := p.m.Dims()
	t := chart.Tiles{Title: p.title(), Rows: rows, Columns: columns}
	t.Height, t.Width = max(rows-1, 0)/maxPatternTiles+1, max(columns-1, 0)/maxPatternTiles+1
	t.Sizes = make([][]float64, (rows+t.Height-1)/t.Height)
	for i := range t.Sizes {
		t.Sizes[i] = make([]float64, (columns+t.Width-1)/t.Width)
	}
	p.m.DoNonZero(func(i, j int, v float64) {
		size := &t.Sizes[i/t.Height][j/t.Width]
		*size = max(*size, math.Abs(v))
	})
	return t
}

func (p pattern) message() pipe.Message {
	m := pictureMessage(render.Picture{Width: 4.2 * vg.Inch, Height: 3.7 * vg.Inch, Draw: p.tiles().Draw}, "Sparse matrix: "+p.title())
	table := Markup{Text: p.String()}
	if rows, columns := p.m.Dims(); max(rows, columns) <= maxPatternTable {
		table.HTML = matrixTable(p.m).HTML
	}
	return withTable(m, table)
}
