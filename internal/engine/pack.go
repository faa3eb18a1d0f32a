package engine

// Pack is many functions of one degree, each on its own run of adjoining cells. A function may have no cell.
type Pack struct {
	Cells  Rows    // a cell's two ends, and then its Legendre row
	Starts Rows    // function j has the cells [Starts[j], Starts[j+1])
	Hi     float64 // only a cell that ends here is closed
}

// PackHeader is the number of values that come before the Legendre row of a packed cell.
const PackHeader = 2

// Span returns the range of function j's cells, for a pack in host memory.
func (p *Pack) Span(j int) (from, to int) { return int(p.Starts.Host[j]), int(p.Starts.Host[j+1]) }

// Cell returns the ends and the row of cell i, for a pack in host memory.
func (p *Pack) Cell(i int) (lo, hi float64, row []float64) {
	cell := p.Cells.Row(i)
	return cell[0], cell[1], cell[PackHeader:]
}

// Find returns the last cell of a range that starts at or before x, or else the first, for a pack in host memory.
func (p *Pack) Find(from, to int, x float64) int {
	for to-from > 1 {
		if mid := (from + to) / 2; p.Cells.Host[mid*p.Cells.Width] <= x {
			from = mid
		} else {
			to = mid
		}
	}
	return from
}

// Cover lists the packed cells that lie over each cell of a common mesh.
type Cover struct {
	Starts  Rows // cell i has the entries [Starts[i], Starts[i+1])
	Entries Rows // each a function and one of its packed cells: see Indices
}
