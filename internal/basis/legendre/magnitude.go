package legendre

import "math"

// SumAbs returns Σ|c_k|, which bounds the values of a row on its cell.
func SumAbs(row []float64) (sum float64) {
	for _, c := range row {
		sum += math.Abs(c)
	}
	return sum
}

// SlopeVariation bounds how far the row's slope in 2t − 1 strays from row[1]. A row is monotone if |row[1]| is larger.
func SlopeVariation(row []float64) (sum float64) {
	for k := 2; k < len(row); k++ {
		sum += float64(k*(k+1)/2) * math.Abs(row[k])
	}
	return sum
}

// WithoutTrailingZeros returns the shortest front of row that is the same polynomial. It keeps one coefficient.
func WithoutTrailingZeros(row []float64) []float64 {
	for len(row) > 1 && row[len(row)-1] == 0 {
		row = row[:len(row)-1]
	}
	return row
}
