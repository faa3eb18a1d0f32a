package main

import (
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// calibrate measures what the thresholds of automatic placement rest on: the cost of starting the device, and at each
// size a short chain of operations on functions that start in host memory, to a number that ends there.
func calibrate() error {
	current, err := gpu.Current()
	if err != nil {
		return err
	}
	if !current.GPU {
		return errors.New("placement needs a GPU: " + current.Reason)
	}
	chain := func(f, g ppoly.Poly) { f.Add(g).Mul(f).D().Sub(g).Integral() }
	restore, start := onGPU.use(), time.Now()
	chain(ppoly.BSpline(4), ppoly.BSpline(4))
	restore()
	fmt.Printf("%v\nstarting the device and loading the kernels: %.0f ms\n", current, 1e3*time.Since(start).Seconds())

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "cubic cells\tCPU ms\tGPU ms\tautomatic ms\tof the better")
	for logCells := 0; logCells <= 24; logCells += 1 + min(1, logCells/16) {
		source, _, _ := function(1, 3, logCells, "")
		var f, g ppoly.Poly
		fresh := func() { // an operand that has been uploaded keeps its copy on the device
			defer allCores.use()()
			f, g = source.MulScalar(2), source.MulScalar(3)
		}
		var ms [3]float64
		for i, where := range []place{allCores, onGPU, automatic} {
			ms[i] = 1e3 * medianAfter(fresh, func() {
				defer where.use()()
				chain(f, g)
			}, 200*time.Millisecond)
		}
		fmt.Fprintf(table, "2^%d\t%.3g\t%.3g\t%.3g\t%.2f×\n", logCells, ms[0], ms[1], ms[2], ms[2]/min(ms[0], ms[1]))
	}
	return table.Flush()
}
