package main

import (
	"errors"
	"fmt"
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

	fmt.Print("\n| cubic cells | CPU ms | GPU ms | automatic ms | of the better |\n| --- | --- | --- | --- | --- |\n")
	for logCells := 0; logCells <= 24; logCells += 1 + min(1, logCells/16) {
		source, _, _ := function(1, 3, logCells, "")
		var times [3][]float64
		// The three take turns, so that they meet the same state of the machine.
		for round, begun := 0, time.Now(); round < 5 || time.Since(begun) < 200*time.Millisecond; round++ {
			for turn := range times {
				restore := allCores.use()
				f, g := source.MulScalar(2), source.MulScalar(3) // afresh, as an uploaded operand keeps its copy
				restore()
				which := (turn + round) % len(times)
				restore, start := []place{allCores, onGPU, automatic}[which].use(), time.Now()
				chain(f, g)
				times[which] = append(times[which], 1e3*time.Since(start).Seconds())
				restore()
			}
		}
		cpu, device, chosen := median(times[0]), median(times[1]), median(times[2])
		fmt.Printf("| 2^%d | %.3g | %.3g | %.3g | %.2f× |\n", logCells, cpu, device, chosen, chosen/min(cpu, device))
	}
	return nil
}
