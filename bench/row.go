package main

import "math/rand/v2"

// row is one line of the table.
type row struct {
	where   place
	work    string
	prepare func() trial
}

func (r row) name() string { return string(r.where) + ": " + r.work }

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

func random(seed uint64, n int) []float64 {
	source, values := rand.NewPCG(seed, 1), make([]float64, n)
	for i := range values {
		values[i] = float64(source.Uint64()>>11) / (1 << 53)
	}
	return values
}

// sampleSize is how many values of a result are compared. The peers sample in the same way.
const sampleSize = 1024

func sample(n int, at func(i int) float64) (values []float64) {
	for i := 0; i < n; i += max(1, n/sampleSize) {
		values = append(values, at(i))
	}
	return values
}
