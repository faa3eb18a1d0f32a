//go:build ignore

// This program draws the README's picture. Run it from the repository's root.
package main

import (
	"fmt"
	"log"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/ppoly"
)

func main() {
	fig := display.Plot().Title("B-splines by repeated convolution").Size(4.4, 2.2)
	box := ppoly.BSpline(1)
	for order, f := 1, box; order <= 4; order, f = order+1, f.Convolution(box) {
		fig.Add(fmt.Sprint("order ", order), f)
	}
	if err := fig.Save("docs/images/bsplines.png"); err != nil {
		log.Fatal(err)
	}
}
