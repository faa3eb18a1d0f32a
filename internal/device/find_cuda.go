//go:build cuda

package device

import "github.com/piecewisepoly/piecewise/internal/engine/cuda"

func findGPU() (Choice, error) {
	e, err := cuda.Find()
	if err != nil {
		return Choice{}, err
	}
	return Choice{GPU: e, Name: e.Name, Memory: e.Memory}, nil
}
