package cuda

import (
	"fmt"
	"math"
	"runtime"

	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
)

// blocksFor returns how many blocks cover the items, at perThread items for each thread.
func blocksFor(items, perThread int) int {
	return max(1, parallel.Chunks(items, perThread*program.Threads))
}

// launch queues a kernel. An argument is an int, a bool, a float64, a block (nil for none) or a slice of these.
func (c *call) launch(p program.Program, kernel string, blocks int, args ...any) {
	c.launchShared(p, kernel, blocks, 0, args...)
}

// launchShared is launch for a kernel that takes dynamic shared memory.
func (c *call) launchShared(p program.Program, kernel string, blocks, sharedBytes int, args ...any) {
	function := c.function(p, kernel, sharedBytes > 0)
	c.step("running "+kernel, func() error {
		c.launches++
		return c.driver.Launch(function, driver.Shape{Blocks: blocks, Threads: p.Threads(), SharedBytes: sharedBytes}, appendWords(make([]uint64, 0, 32), args))
	})
	runtime.KeepAlive(args)
}

func appendWords(words []uint64, args []any) []uint64 {
	for _, arg := range args {
		var word uint64
		switch arg := arg.(type) {
		case []any:
			words = appendWords(words, arg)
			continue
		case int:
			word = uint64(arg)
		case float64:
			word = math.Float64bits(arg)
		case bool:
			if arg {
				word = 1
			}
		case *pool.Block:
			if arg != nil {
				word = arg.Address
			}
		default:
			panic(fmt.Sprintf("cuda: a kernel argument of type %T", arg))
		}
		words = append(words, word)
	}
	return words
}

// kernelKey names a kernel of a loaded program.
type kernelKey struct{ program, kernel string }

// function loads a kernel on first use. One that takes dynamic shared memory is allowed all there is.
func (c *call) function(p program.Program, kernel string, shared bool) int {
	key := kernelKey{p.Key(), kernel}
	function, found := c.kernels[key]
	if !found {
		c.step("loading "+key.program, func() (err error) {
			if function, err = c.driver.Load(driver.Kernel{File: p.File, Source: p.Source(), Name: kernel, Shared: shared}); err == nil {
				c.kernels[key] = function
			}
			return err
		})
	}
	return function
}
