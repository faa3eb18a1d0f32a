// Command bench times the library against SciPy and CuPy, on the same inputs in one run, and checks that the answers
// agree. It needs a Python with SciPy, and for the GPU rows CuPy and the cuda build tag.
//
//	go run ./bench [-run REGEXP] [-python PATH] [-alone]
//	go run -tags cuda ./bench -placement
//	go run ./bench -growth
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/device"
)

// tolerance allows for the peers' power basis, which loses digits at high degree.
const tolerance = 1e-9

func main() {
	pattern := flag.String("run", "", "run only the rows whose name matches this regular expression")
	python := flag.String("python", "python3", "the Python that has SciPy and CuPy")
	alone := flag.Bool("alone", false, "time only our side, and check nothing")
	placement := flag.Bool("placement", false, "time both devices and the automatic choice at every size, with no peer")
	growth := flag.Bool("growth", false, "show how time and memory grow at ten times the usual size, with no peer")
	flag.Parse()
	job := func() error { return run(*pattern, *python, *alone) }
	if *placement {
		job = calibrate
	} else if *growth {
		job = showGrowth
	}
	if request := os.Getenv(firstChain); request != "" {
		job = func() error { return timeFirstChain(request) }
	}
	if err := job(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(pattern, python string, alone bool) error {
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	current, err := gpu.Current()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "ppoly-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	other, err := startPeer(python, dir)
	if err != nil {
		return err
	}
	defer other.stop()
	fmt.Println(current)
	fmt.Print("\n| work | ms | peer ms | ratio | of copy | error |\n| --- | --- | --- | --- | --- | --- |\n")
	var failures error
	for _, r := range rows {
		if !wanted.MatchString(r.name()) || r.where == onGPU && !current.GPU {
			continue
		}
		line, err := compare(r, other, alone)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", r.name(), err))
		}
		fmt.Printf("| %s | %s |\n", r.name(), line)
	}
	return failures
}

// compare measures one row on both sides, and returns its cells of the table.
func compare(r row, other *peer, alone bool) (string, error) {
	restore := r.where.use()
	t := r.prepare()
	ours, answer := medianSeconds(t.run), t.answer()
	if restore(); alone {
		return fmt.Sprintf("%.4g | | | |", 1e3*ours), nil
	}
	theirs, err := other.measure(r.where, t)
	if err != nil {
		return "", err
	}
	if len(answer) == 0 || len(answer) != len(theirs.Answer) {
		return "", fmt.Errorf("%d values in our answer, and %d in the peer's", len(answer), len(theirs.Answer))
	}
	gap := floats.Distance(answer, theirs.Answer, math.Inf(1)) / floats.Norm(theirs.Answer, math.Inf(1))
	if floats.HasNaN(answer) || !(gap <= tolerance) {
		err = fmt.Errorf("the answers differ by %.2g", gap)
	}
	versus := " | "
	if theirs.Seconds > 0 {
		ratio := theirs.Seconds / ours
		versus = fmt.Sprintf("%.4g | %.*f×", 1e3*theirs.Seconds, max(0, 2-int(math.Log10(ratio))), ratio)
	}
	return fmt.Sprintf("%.4g | %s | %.0f%% | %.0e", 1e3*ours, versus, 100*theirs.CopySeconds/ours, gap), err
}

// medianSeconds returns the median time of run, including the wait for the device, after a warm-up that fills the memory
// pools. The peers are timed in the same way.
func medianSeconds(run func()) float64 {
	const warmUp, fewest, most = 200 * time.Millisecond, 5, 31
	once := func() float64 {
		start := time.Now()
		run()
		gpu.Wait()
		return time.Since(start).Seconds()
	}
	runtime.GC()
	for runs, begun := 0, time.Now(); time.Since(begun) < warmUp || runs < 4 && time.Since(begun) < 5*warmUp; runs++ {
		once()
	}
	fillHeap(run)
	var times []float64
	for begun := time.Now(); len(times) < fewest || len(times) < most && time.Since(begun) < time.Second/2; {
		times = append(times, once())
	}
	return median(times)
}

// fillHeap repeats a run that leaves much garbage until Go collects it. Until then each result takes pages that are new
// to the process, which a virtual machine is slow to supply.
func fillHeap(run func()) {
	var before, after runtime.MemStats
	for runtime.ReadMemStats(&before); ; before = after {
		run()
		if runtime.ReadMemStats(&after); after.NumGC > before.NumGC || after.TotalAlloc-before.TotalAlloc < 4<<20 {
			return
		}
	}
}

func median(times []float64) float64 {
	slices.Sort(times)
	return times[len(times)/2]
}

// place is where a row runs.
type place string

const (
	onGPU     place = "GPU"
	oneThread place = "one thread"
	allCores  place = "all cores"
	automatic place = "automatic"
)

func (p place) use() (restore func()) {
	threads := runtime.GOMAXPROCS(0)
	found, _ := device.Chosen() // gpu.Current has succeeded
	choice := *found
	switch p {
	case onGPU:
		choice.Mode = device.CUDA
	case automatic:
		choice.Mode = device.Auto
	case oneThread:
		runtime.GOMAXPROCS(1)
		fallthrough
	case allCores:
		choice = device.Choice{Mode: device.CPU}
	}
	undo := device.Override(choice)
	return func() {
		undo()
		runtime.GOMAXPROCS(threads)
	}
}
