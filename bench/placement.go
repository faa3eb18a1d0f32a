package main

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

// firstChain is the variable by which calibrate asks a child process to time one chain.
const firstChain = "PPOLY_BENCH_FIRST_CHAIN"

var contenders = [...]place{allCores, onGPU, automatic}

// calibrate measures the times that set the thresholds of automatic placement. At each size it times a short chain of
// operations that starts and ends in host memory.
func calibrate() error {
	current, err := gpu.Current()
	if err != nil {
		return err
	}
	if !current.GPU {
		return errors.New("placement needs a GPU: " + current.Reason)
	}
	const header = "\n\n| cubic cells | CPU ms | GPU ms | automatic ms | of the better |\n| --- | --- | --- | --- | --- |\n"
	fmt.Print(current, "\n\nWith the device running:", header)
	timeChain(onGPU, 1)
	for _, cells := range []int{1, 1 << 2, 1 << 4, 1 << 6, 1 << 8, 1 << 9, 1 << 10, 3 << 9, 1 << 11, 5 << 9, 3 << 10, 1 << 12, 3 << 11, 1 << 13, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24} {
		var times [len(contenders)][]float64
		// The devices run in random order, so that none always inherits the cache and heap state of another.
		for round, begun := 0, time.Now(); round < 5 || time.Since(begun) < 400*time.Millisecond; round++ {
			for _, i := range rand.Perm(len(contenders)) {
				times[i] = append(times[i], timeChain(contenders[i], cells))
			}
		}
		printTimes(cells, times)
	}

	fmt.Print("\nAs the first work of a new process:", header)
	for _, cells := range []int{1 << 12, 1 << 14, 1 << 16, 1 << 18, 1 << 20, 1 << 22, 1 << 24} {
		var times [len(contenders)][]float64
		for range 3 {
			for i, where := range contenders {
				ms, err := timeNewProcess(where, cells)
				if err != nil {
					return err
				}
				times[i] = append(times[i], ms)
			}
		}
		printTimes(cells, times)
	}
	return nil
}

func printTimes(cells int, times [len(contenders)][]float64) {
	cpu, device, chosen := median(times[0]), median(times[1]), median(times[2])
	fmt.Printf("| %d | %.3g | %.3g | %.3g | %.2f× |\n", cells, cpu, device, chosen, chosen/min(cpu, device))
}

// timeChain returns the time of one chain in milliseconds. It makes new operands, because used ones keep their GPU copy.
func timeChain(where place, cells int) float64 {
	restore := allCores.use()
	halvings := bits.TrailingZeros(uint(cells))
	rows := slices.Collect(slices.Chunk(random(1, 4*cells>>halvings), 4))
	source := ppoly.Must(ppoly.New(ppoly.Piece{B: len(rows)}, rows)).Upscale(halvings)
	f, g := source, source.MulScalar(3)
	restore()
	defer where.use()()
	start := time.Now()
	f.Add(g).Mul(f).D().Sub(g).Integral()
	return 1e3 * time.Since(start).Seconds()
}

func timeNewProcess(where place, cells int) (float64, error) {
	self, err := os.Executable()
	if err != nil {
		return 0, err
	}
	child := exec.Command(self)
	child.Env, child.Stderr = append(os.Environ(), fmt.Sprintf("%s=%d %q", firstChain, cells, where)), os.Stderr
	said, err := child.Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(said)), 64)
}

func timeFirstChain(request string) error {
	var cells int
	var where place
	if _, err := fmt.Sscanf(request, "%d %q", &cells, &where); err != nil {
		return fmt.Errorf("%s: %w", firstChain, err)
	}
	fmt.Println(timeChain(where, cells))
	return nil
}
