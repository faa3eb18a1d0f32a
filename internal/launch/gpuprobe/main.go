// Gpuprobe computes one known value on the GPU and prints the device's name, or else fails.
// Built with the cuda tag and run with PPOLY_DEVICE=cuda, it proves the driver, NVRTC and the PTX between them.
package main

import (
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func main() {
	name, err := probe()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Println(name)
}

func probe() (string, error) {
	device, err := gpu.Current()
	if err != nil {
		return "", err
	}
	var integral float64
	if err := ppoly.Try(func() { integral = ppoly.BSpline(2).Pow(2).Integral() }); err != nil {
		return "", err
	}
	if !device.GPU || gpu.Usage().Launches == 0 {
		return "", errors.New("no kernel was launched on a GPU")
	}
	if !(math.Abs(integral-2.0/3) < 1e-13) {
		return "", fmt.Errorf("the squared hat function integrates to %v on the GPU, not to 2/3", integral)
	}
	return device.Name, nil
}
