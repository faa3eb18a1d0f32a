package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
)

// row is one line of the table.
type row struct {
	where   place
	work    string
	prepare func() trial
}

func (r row) name() string { return string(r.where) + ": " + r.work }

// against returns the same work as another row, whose peer is a "module.function" of the library with this name.
func (r row) against(name, peer string) row {
	return row{r.where, r.work + ", against " + name, func() trial {
		t := r.prepare()
		t.peer = peer
		return t
	}}
}

// trial is a row with its inputs in place.
type trial struct {
	run         func()           // the timed call, through the public API, with its result's allocation
	answer      func() []float64 // a sample of the last result
	peer        string           // the "module.function" under peers/ that does the same
	inputs      [][]float64      // its arguments
	valuesMoved int              // the fewest that the work must read and write
}

// rows is the table. Each family of operations adds its own.
var rows []row

// random returns values from [0, 1).
func random(seed uint64, n int) []float64 {
	values := make([]float64, n)
	parallel.For(n, 1<<20, func(from, to int) {
		source := rand.NewPCG(seed, uint64(from))
		for i := from; i < to; i++ {
			values[i] = float64(source.Uint64()>>11) / (1 << 53)
		}
	})
	return values
}

var made = map[string]any{}

// shared makes an input once for all the rows that give the same key. They must not change it.
func shared[T any](build func() T, key ...any) T {
	name := fmt.Sprintln(key...)
	if made[name] == nil {
		made[name] = build()
	}
	return made[name].(T)
}

// sampleSize is how many values of a result are compared. The peers sample in the same way.
const sampleSize = 1024

func sample(n int, at func(i int) float64) (values []float64) {
	for i := 0; i < n; i += max(1, n/sampleSize) {
		values = append(values, at(i))
	}
	return values
}

func sampleOf(values []float64) []float64 {
	return sample(len(values), func(i int) float64 { return values[i] })
}
