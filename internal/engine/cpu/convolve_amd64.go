//go:build !purego

package cpu

// firstLanes[4−n:] is a mask of n lanes.
var firstLanes = [...]int64{-1, -1, -1, -1, 0, 0, 0}

// pairRunVectors is pairRun in assembly, and reports whether it could run.
func pairRunVectors(sums, a, b []float64, count, widthA, widthB int) bool {
	if !hasVectors {
		return false
	}
	sums = sums[:widthA*widthB+pairSlack]
	// The last block of a row spills into the next row, so it is written before the blocks that it overruns.
	for m := 0; m < widthA; m += 4 {
		for n := (widthB - 1) &^ 3; n >= 0; n -= 4 {
			out, x, y, mask := &sums[m*widthB+n], &a[m], &b[(count-1)*widthB+n], &firstLanes[max(0, 4-(widthB-n))]
			switch widthA - m {
			case 1:
				pairBlock1(out, x, y, count, widthA, widthB, mask)
			case 2:
				pairBlock2(out, x, y, count, widthA, widthB, mask)
			case 3:
				pairBlock3(out, x, y, count, widthA, widthB, mask)
			default:
				pairBlock4(out, x, y, count, widthA, widthB, mask)
			}
		}
	}
	return true
}
