//go:build !purego

package cpu

import "github.com/piecewisepoly/piecewise/internal/basis/legendre"

// tileBlocks is how many blocks the assembly works on side by side.
const tileBlocks = 16

// applyVectors applies a table to the leading blocks, four or more at a time, and returns how many it did.
func applyVectors(dst []float64, blocks int, table *legendre.Table, a, b strided, scale float64) (done int) {
	if !hasVectors || blocks < 4 {
		return 0
	}
	outputs := len(table.Terms)
	scratch := borrow((a.values + b.values + outputs) * tileBlocks)
	defer scratches.Put(scratch)
	tile := *scratch
	if blocks < tileBlocks {
		clear(tile) // idle lanes are computed too, and an old subnormal in one would be slow
	}
	tileB, out := &tile[a.values*tileBlocks], tile[(a.values+b.values)*tileBlocks:]
	for blocks-done >= 4 {
		groups := min(blocks-done, tileBlocks) / 4
		loadTile(&tile[0], &a.from(done)[0], a.stride, a.values, groups)
		if b.values > 0 {
			loadTile(tileB, &b.from(done)[0], b.stride, b.values, groups)
		}
		for k, terms := range table.Terms {
			switch {
			case len(terms) == 0:
				clear(out[k*tileBlocks:][:tileBlocks])
			case b.values > 0:
				sumBilinear(&out[k*tileBlocks], &tile[0], tileB, &terms[0].A, len(terms))
			default:
				sumLinear(&out[k*tileBlocks], &tile[0], tileB, &terms[0].A, len(terms))
			}
		}
		storeTile(&out[0], &dst[done*outputs], outputs, outputs, groups, scale)
		done += 4 * groups
	}
	return done
}
