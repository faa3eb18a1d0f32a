// Package cpu implements the engine in plain Go, on every core.
package cpu

//go:generate go run -C asmgen . -out ../vectors_amd64.s -stubs ../vectors_stubs_amd64.go -pkg cpu
//go:generate go run -C asmgen . -wide -out ../wide_amd64.s -stubs ../wide_stubs_amd64.go -pkg cpu

import (
	"github.com/piecewisepoly/piecewise/internal/base/limit"
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// streamBlock is how many values the assembly's element-wise loops take at a time.
const streamBlock = 16

// Engine is the engine.Engine of host memory.
type Engine struct{}

// Alloc implements engine.Engine.
func (Engine) Alloc(rows, width int) (engine.Rows, error) {
	if err := limit.Values(rows, width); err != nil {
		return engine.Rows{}, err
	}
	return engine.Rows{Host: Unzeroed(rows * width), Len: rows, Width: width}, nil
}

// Ramp implements engine.Engine.
func (Engine) Ramp(dst engine.Rows, m mesh.Mesh) error {
	parallel.For(dst.Len, parallel.Grain(1), func(from, to int) {
		for i := from; i < to; i++ {
			dst.Host[i] = m.Break(i)
		}
	})
	return nil
}
