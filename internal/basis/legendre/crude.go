package legendre

// CrudeBlock returns how many coarse cells make one block of crudification.
func CrudeBlock(width int) int {
	if width == 3 {
		return 2
	}
	return 1
}

// Crude maps the rows of one block of fine cells to the rows of its crudification, on half as many cells.
func Crude(width int) *Table {
	if width == 1 {
		return Merge(1)
	}
	block := CrudeBlock(width)
	return cached(tableKey{"crude", width, 0}, block*width, func(t *Table) {
		merge := Merge(width)
		t.addLinear(2*block*width, func(out, in []float64) {
			e := blockEnds(in[:width], in[len(in)-width:])
			switch width {
			case 2:
				out[0], out[1] = (e.right+e.left)/2, (e.right-e.left)/2
			case 3:
				// Two quadratics join with a continuous slope when their shared Bézier point lies midway between its
				// neighbours.
				before, after := e.left+e.leftSlope/2, e.right-e.rightSlope/2
				joint := (before + after) / 2
				fromBezier(out[:3], e.left, before, joint)
				fromBezier(out[3:], joint, after, e.right)
			default:
				merge.Apply(out, in, 1)
				matchEnd(out, 0, (e.right+e.left)/2, (e.rightSlope-e.leftSlope)/2)
				matchEnd(out, 1, (e.right-e.left)/2, (e.rightSlope+e.leftSlope)/2)
			}
		})
	})
}

// ends holds a block's end values and end slopes. Slopes are with respect to t on a coarse cell.
type ends struct{ left, right, leftSlope, rightSlope float64 }

func blockEnds(first, last []float64) ends {
	var e ends
	for k := range first {
		e.left += Sign(k) * first[k]
		e.right += last[k]
		e.leftSlope -= 2 * Sign(k) * endSlope(k) * first[k]
		e.rightSlope += 2 * endSlope(k) * last[k]
	}
	return e
}

// endSlope returns p_k′(1).
func endSlope(k int) float64 { return float64(k * (k + 1)) }

func fromBezier(dst []float64, b0, b1, b2 float64) {
	dst[0], dst[1], dst[2] = (b0+b1+b2)/3, (b2-b0)/2, (b0-2*b1+b2)/6
}

// matchEnd makes the smallest change in L2 that gives the even or the odd part of c a value and a slope at t = 1.
// Centring the slopes makes the two conditions orthogonal, so each is met by itself.
func matchEnd(c []float64, parity int, value, slope float64) {
	var mass, centre float64
	for k := parity; k < len(c); k += 2 {
		mass += float64(2*k + 1)
		centre += float64(2*k+1) * endSlope(k)
		value -= c[k]
		slope -= endSlope(k) * c[k]
	}
	centre /= mass
	spread := 0.0
	for k := parity; k < len(c); k += 2 {
		spread += float64(2*k+1) * (endSlope(k) - centre) * (endSlope(k) - centre)
	}
	for k := parity; k < len(c); k += 2 {
		c[k] += float64(2*k+1) * (value/mass + (slope-centre*value)*(endSlope(k)-centre)/spread)
	}
}
