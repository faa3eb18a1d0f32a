package cpu

import (
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

const (
	logFilterTile = 12
	filterTile    = 1 << logFilterTile // samples of one line that are filtered at a time
	filterBundle  = 8                  // columns that share a cache line, and so are copied together
)

// filterScratch holds copies of tiles that are not contiguous in memory. The padding avoids cache set conflicts.
type filterScratch struct {
	x, y         [filterBundle][filterTile + 8]float64
	lead, unused [2 * filterTile]float64
}

var filterScratches = sync.Pool{New: func() any { return new(filterScratch) }}

// eachTile visits the tiles [first, last) of every line, in parallel. x has the tile's samples. If write is set, what
// visit puts in y goes to the result.
func (f *filtering) eachTile(first, last int, write bool, visit func(w *filterScratch, line, tile int, x, y []float64)) {
	bundle, tiles := 1, last-first
	if f.lines.Columns {
		bundle = min(filterBundle, f.lines.Count)
	}
	parallel.For(parallel.Chunks(f.lines.Count, bundle)*tiles, parallel.Grain(bundle*f.tile*f.Order), func(from, to int) {
		w := filterScratches.Get().(*filterScratch)
		defer filterScratches.Put(w)
		for item := from; item < to; item++ {
			line, tile := item/tiles*bundle, first+item%tiles
			count, j := min(bundle, f.lines.Count-line), tile*f.tile
			if f.along == 1 && j >= 0 && j+f.tile <= f.lines.Len {
				at := line*f.across + j
				visit(w, line, tile, f.src[at:][:f.tile], f.dst[at:][:f.tile])
				continue
			}
			f.gather(w, line, count, j)
			for i := range count {
				visit(w, line+i, tile, w.x[i][:f.tile], w.y[i][:f.tile])
			}
			if write {
				f.scatter(w, line, count, j)
			}
		}
	})
}

// gather copies a tile, from sample first on, of count lines that lie side by side.
func (f *filtering) gather(w *filterScratch, line, count, first int) {
	base, n := f.origin+line*f.across, f.lines.Len
	for k := range f.tile {
		j := first + k
		if j < 0 || j >= n {
			if f.Extension == engine.Zeros || j < -f.Lead || j >= f.tiles*f.tile+f.Lead {
				for i := range count {
					w.x[i][k] = 0
				}
				continue
			}
			j = f.Extension.Index(j, n)
		}
		for i, v := range f.src[base+j*f.along:][:count] {
			w.x[i][k] = v
		}
	}
}

func (f *filtering) scatter(w *filterScratch, line, count, first int) {
	base := f.origin + line*f.across + first*f.along
	for k := range min(f.tile, f.lines.Len-first) {
		row := f.dst[base+k*f.along:][:count]
		for i := range row {
			row[i] = w.y[i][k]
		}
	}
}
