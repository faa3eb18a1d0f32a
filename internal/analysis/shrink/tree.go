package shrink

import (
	"iter"
	"math/bits"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/core"
)

// block is the run of 2^level cells that starts at cell index·2^level.
type block struct{ level, index int }

// blocks yields the fewest blocks, of a level up to top, that make up the cells [from, to).
func blocks(from, to, top int) iter.Seq[block] {
	return func(yield func(block) bool) {
		for from := from; from < to; {
			level := min(bits.TrailingZeros(uint(from)), bits.Len(uint(to-from))-1, top)
			if !yield(block{level, from >> level}) {
				return
			}
			from += 1 << level
		}
	}
}

// tree holds a function's L2 projection on every block, and a bound on its error. Projecting the blocks of a run gives
// the same as projecting its cells, so a run of any length can be tried in logarithmic time.
type tree struct {
	*core.Func
	levels []level
}

type level struct{ rows, errors []float64 }

func newTree(f *core.Func, rows []float64) *tree {
	t := &tree{f, []level{{rows: rows}}}
	for l, n := 1, f.Len()/2; n > 0; l, n = l+1, n/2 {
		next := level{make([]float64, n*f.Width()), make([]float64, n)}
		parallel.For(n, parallel.Grain(16*f.Width()*f.Width()), func(from, to int) {
			j := newJoiner(t)
			for i := from; i < to; i++ {
				j.project(i<<l, (i+1)<<l, l-1)
				copy(next.rows[i*f.Width():], j.row)
				next.errors[i] = max(j.boundOn(block{l - 1, 2 * i}), j.boundOn(block{l - 1, 2*i + 1}))
			}
		})
		t.levels = append(t.levels, next)
	}
	return t
}

func (t *tree) rowOf(b block) []float64 {
	return t.levels[b.level].rows[b.index*t.Width():][:t.Width()]
}

func (t *tree) errorOf(b block) float64 {
	if b.level == 0 {
		return 0
	}
	return t.levels[b.level].errors[b.index]
}
