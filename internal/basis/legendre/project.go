package legendre

// AddProjection adds to dst the L2 projection of the function that is c on [start, start+width] and zero on the rest
// of the cell. It is the adjoint of Restrict, but the rows may differ in length. scratch holds 2·len(dst)+2 values.
func AddProjection(dst, c []float64, start, width float64, scratch []float64) {
	n := len(dst)
	centre := 2*start + width - 1
	// These are the rows of p_k and p_{k−1} on the part.
	here, before := scratch[:n+1], scratch[n+1:2*n+2]
	clear(scratch[:2*n+2])
	here[0] = 1
	dst[0] += width * c[0]
	fall := 0.0
	for k := 1; k < n; k++ {
		shift, slope := Steps[k-1].Rise*centre, Steps[k-1].Rise*width
		below, moment := 0.0, 0.0
		for j := range k + 1 {
			before[j] = fall*before[j] + shift*here[j] + slope*(TimesS[j].Below*below+TimesS[j].Above*here[j+1])
			below = here[j]
			if j < len(c) {
				moment += before[j] * Squares[j] * c[j]
			}
		}
		dst[k] += float64(2*k+1) * width * moment
		here, before, fall = before, here, Steps[k-1].Fall
	}
}
