package legendre

// Cardinal maps the coefficients of B-splines centred on the integers to the rows of their sum on [0, 1]. It reads
// those from −degree/2 to degree/2 + 1. An even degree has a knot at ½, so it gives a row for each half.
func Cardinal(degree int) *Table {
	width, parts := degree+1, 2-degree%2
	return cached(tableKey{"cardinal", degree, 0}, parts*width, func(t *Table) {
		half, scratch := make([]float64, width), make([]float64, width)
		for cell, row := range cardinalRows(degree) {
			for part := range parts {
				piece := row
				if parts == 2 {
					Restrict(half, row, float64(1-part)/2, 0.5, scratch)
					piece = half
				}
				for k, weight := range piece {
					t.add(part*width+k, degree-cell+part, 0, weight)
				}
			}
		}
	})
}

// cardinalRows returns the rows of the B-spline on 0, 1, … degree+1, by integrating N′(x) = M(x) − M(x−1), where M is
// one degree lower.
func cardinalRows(degree int) [][]float64 {
	if degree == 0 {
		return [][]float64{{1}}
	}
	zero := make([]float64, degree)
	before, slope := zero, make([]float64, degree)
	var rows [][]float64
	for _, here := range append(cardinalRows(degree-1), zero) {
		for k := range slope {
			slope[k] = here[k] - before[k]
		}
		row := make([]float64, degree+1)
		Integrate(row, slope, 1)
		row[0] += before[0]
		rows, before = append(rows, row), here
	}
	return rows
}
