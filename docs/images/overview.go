//go:build ignore

// This program draws the README's picture. Run it from the repository's root.
package main

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
	"github.com/piecewisepoly/piecewise/ppoly/spline"
	"github.com/piecewisepoly/piecewise/ppoly/tensor"
)

func convolutions() *display.Figure {
	fig, box := display.Plot().Title("Exact convolutions"), ppoly.BSpline(1)
	for order, f := 1, box; order <= 4; order, f = order+1, f.Convolution(box) {
		fig.Add(fmt.Sprint("N", order), f)
	}
	return fig
}

func spectra() *display.Figure {
	const count = 120
	x, rng := gpu.Linspace(0, 10, 64).Slice(), rand.New(rand.NewPCG(1, 2))
	var y []float64
	for range count {
		first, second, place := 1+0.15*rng.NormFloat64(), 0.6+0.15*rng.NormFloat64(), 6.5+0.3*rng.NormFloat64()
		for _, at := range x {
			y = append(y, first/(1+3*(at-3)*(at-3))+second*math.Exp(-(at-place)*(at-place))+0.01*rng.NormFloat64())
		}
	}
	return display.PlotStack(ppoly.Must(spline.SmoothStack(x, gpu.NewMatrix(count, len(x), y)))).Title("Many fits as one value")
}

func surface() *display.Figure {
	f := ppoly.Must(tensor.Approximate2(func(x, y float64) float64 { return (x - y*y*y) * math.Exp(-x*x-y*y) }, -2.5, 2.5, -2.5, 2.5))
	return display.HeatMap(f).Contours("", f, -0.3, -0.1, 0.1, 0.3).Title("Surfaces")
}

func main() {
	payout := dist.Triangular(0, 2, 6).Add(dist.Uniform(0, 2)).Clamp(2, 6)
	variables := display.Plot().Density("", payout).Title("Random variables")
	if err := display.Panels(4, convolutions(), spectra(), surface(), variables).Size(11, 2.5).Save("docs/images/overview.png"); err != nil {
		log.Fatal(err)
	}
}
