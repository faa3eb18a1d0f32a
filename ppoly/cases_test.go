package ppoly_test

import (
	"math"
	"slices"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
)

// identity is x on [0, 1].
func identity() ppoly.Poly { return ppoly.Must(ppoly.New(ppoly.Piece{B: 1}, [][]float64{{0, 1}})) }

func TestKnownValues(t *testing.T) {
	n1, n2, n4, n10, inf := ppoly.BSpline(1), ppoly.BSpline(2), ppoly.BSpline(4), ppoly.BSpline(10), math.Inf(1)
	boxes := n1
	for range 29 {
		boxes = boxes.Convolution(n1)
	}
	var comb ppoly.Poly
	for j := range 50 {
		comb = comb.Add(n2.T(2 * j).MulScalar(math.Pow(-1, float64(j))))
	}
	spike := ppoly.Must(ppoly.New(ppoly.Piece{D: 30, B: 1}, [][]float64{{1 << 30}}))
	for name, c := range map[string][2]float64{
		"right end":            {identity().At(1), 1},
		"integral outside":     {identity().IntegralBetween(2, 5), 0},
		"reversed limits":      {identity().IntegralBetween(1, 0), -0.5},
		"infinite limits":      {identity().IntegralBetween(-inf, inf), 0.5},
		"limits inside cells":  {n4.IntegralBetween(0.5, 2.5), 51.0 / 64},
		"sum on two levels":    {n2.Add(n2.S(1).MulScalar(math.Sqrt(0.5))).At(0.5), 1.5},
		"square":               {n2.Mul(n2).Integral(), 2.0 / 3},
		"Op's height":          {n2.Op(1, 1).At(1), math.Sqrt2},
		"Op's norm":            {math.Pow(n2.Op(1, 1).Norm(), 2), 2.0 / 3},
		"far from the origin":  {n4.T(1 << 40).At(1<<40 + 1.5), 23.0 / 48},
		"thirty boxes":         {boxes.At(15), 0.25104851499056563},
		"B-spline of order 30": {ppoly.BSpline(30).At(15), 0.25104851499056563},
		"many pieces":          {comb.Convolution(comb).At(100), -100.0 / 3},
		"very unequal widths":  {n1.Convolution(spike).At(0.5), 1},
		"Irwin-Hall density":   {n10.At(5), 15619.0 / 36288},
		"Irwin-Hall CDF":       {n10.Antiderivative().At(4), 252023.0 / 1814400},
		"the highest degree":   {ppoly.BSpline(128).Convolution(ppoly.BSpline(128)).At(127.5), ppoly.BSpline(256).At(127.5)},
	} {
		near(t, name, c[0], c[1], 1e-14*math.Abs(c[1]))
	}
	for k := range 4 {
		near(t, "mass matrix", n4.Dot(n4.T(k)), []float64{151.0 / 315, 397.0 / 1680, 1.0 / 42, 1.0 / 5040}[k], 1e-15)
		near(t, "stiffness matrix", n4.D().Dot(n4.D().T(k)), []float64{2.0 / 3, -1.0 / 8, -1.0 / 5, -1.0 / 120}[k], 1e-15)
	}
}

func TestResultsHaveTheStatedMeshAndDegree(t *testing.T) {
	type piece = ppoly.Piece
	n2, n3 := ppoly.BSpline(2), ppoly.BSpline(3)
	fine, wide := ppoly.Zero(piece{D: 2, A: -3, B: 5}, 3), ppoly.Zero(piece{D: -2, A: 1, B: 3}, 1)
	for name, c := range map[string]struct {
		got    ppoly.Poly
		mesh   piece
		degree int
	}{
		"zero value":           {ppoly.Poly{}, piece{}, 0},
		"Op":                   {n2.Op(1, 1), piece{D: 1, A: 1, B: 3}, 1},
		"Add":                  {n2.Add(fine), piece{D: 2, A: -3, B: 8}, 3},
		"Add across a gap":     {n2.Add(n2.T(5)), piece{B: 7}, 1},
		"Add to nothing":       {ppoly.Poly{}.Add(fine), piece{D: 2, A: -3, B: 5}, 3},
		"Sub of itself":        {n3.Sub(n3), piece{B: 3}, 2},
		"Mul":                  {n2.Mul(fine), piece{D: 2, B: 5}, 4},
		"Mul with no overlap":  {n2.Mul(n2.T(2)), piece{}, 2},
		"Pow(0)":               {fine.Pow(0), piece{D: 2, A: -3, B: 5}, 0},
		"Convolution":          {n2.Convolution(fine), piece{D: 2, A: -3, B: 13}, 5},
		"Segment":              {n3.Segment(piece{D: 1, A: 3, B: 9}), piece{D: 1, A: 3, B: 9}, 2},
		"coarse Segment":       {fine.Segment(piece{B: 1}), piece{D: 2, B: 4}, 3},
		"Segment of nothing":   {ppoly.Poly{}.Segment(piece{B: 2}), piece{B: 2}, 0},
		"Upscale":              {wide.Upscale(3), piece{D: 1, A: 8, B: 24}, 1},
		"T by whole cells":     {wide.T(-8), piece{D: -2, A: -1, B: 1}, 1},
		"T by half a cell":     {wide.T(2), piece{D: -1, A: 3, B: 7}, 1},
		"D of a constant":      {n2.D().D(), piece{B: 2}, 0},
		"Antiderivative":       {n2.Antiderivative(), piece{B: 2}, 2},
		"Coarsen":              {fine.Coarsen(), piece{D: 1, A: -2, B: 3}, 3},
		"Cr":                   {fine.Cr(), piece{D: 1, A: -2, B: 3}, 3},
		"Cr of quadratics":     {n3.T(-1).Cr(), piece{D: -1, A: -2, B: 2}, 2},
		"dyadic breakpoints":   {randomBetween(seeded(1), []float64{-0.25, 0, 0.25}, 1), piece{D: 2, A: -1, B: 1}, 1},
		"Box":                  {ppoly.Box(4, 8), piece{D: -2, A: 1, B: 2}, 0},
		"Shift by whole cells": {fine.Shift(0.5), piece{D: 2, A: -1, B: 7}, 3},
		"reflection":           {fine.Stretch(-2), piece{D: 1, A: -5, B: 3}, 3},
		"Restrict":             {fine.Restrict(0.25, math.Inf(1)), piece{D: 2, A: 1, B: 5}, 3},
	} {
		if f := c.got; !f.Dyadic() || f.Support() != c.mesh || f.Degree() != c.degree || f.Len() != c.mesh.B-c.mesh.A {
			t.Errorf("%s: degree %d on %+v in %d cells, want degree %d on %+v", name, f.Degree(), f.Support(), f.Len(), c.degree, c.mesh)
		}
	}
	if f := ppoly.Box(-0.3, 2.1); f.Dyadic() || f.Support() != (piece{A: -1, B: 3}) {
		t.Errorf("off a dyadic mesh, the support is %+v", f.Support())
	}
}

func TestWastefulMeshesAreMergedInstead(t *testing.T) {
	n2 := ppoly.BSpline(2)
	far := n2.Add(n2.T(1 << 40))
	if want := []float64{0, 1, 2, 1 << 40, 1<<40 + 1, 1<<40 + 2}; !slices.Equal(far.Breaks(), want) {
		t.Errorf("breakpoints %v, want %v", far.Breaks(), want)
	}
	near(t, "the far hat", far.At(1<<40+0.5), 0.5, 1e-15)
	near(t, "the gap", far.At(1<<30), 0, 0)
	sharp := n2.Add(n2.S(60))
	near(t, "cells", float64(sharp.Len()), 4, 0)
	near(t, "the sharp hat", sharp.At(0x1p-60), 0x1p30, 1e-6)
	near(t, "moved by part of a huge cell", n2.S(-40).T(1).At(1+0x1p40), 0x1p-20, 1e-20)
}

func TestBreakpointsThatDifferByRoundingLeaveNoSliver(t *testing.T) {
	tenth := 0.1
	sum := tenth + 0.2
	tenths := randomBetween(seeded(1), breaksBy(20, func(i float64) float64 { return i/10 - 1 }), 1)
	products := randomOn(seeded(2), ppoly.Piece{A: -7, B: 23}, 1).Stretch(0.1)
	for name, c := range map[string]struct {
		f     ppoly.Poly
		cells int
	}{
		"touching":         {ppoly.Box(0, sum).Add(ppoly.Box(0.3, 1)), 2},
		"touching product": {ppoly.Box(0, sum).Mul(ppoly.Box(0.3, 1)), 0},
		"same end":         {ppoly.Box(0, sum).Add(ppoly.Box(0.1, 0.3)), 2},
		"near zero":        {ppoly.Box(-1, sum-0.3).Add(ppoly.Box(0, 0.7)), 2},
		"even meshes":      {tenths.Add(products), 33},
		"nested steps":     {tenths.Mul(products.Upscale(1)), 34},
		"Restrict":         {products.Restrict(0.3, 0.7), 4},
		"Convolution":      {tenths.Convolution(products), 50},
		"steps 2 and 3":    {tenths.Stretch(2).Convolution(products.Stretch(3)), 130},
		"uneven sums":      {ppoly.Box(0, 0.1).Convolution(ppoly.Box(0, 0.2)).Convolution(ppoly.Box(0, 0.3)), 6},
		"narrow by intent": {ppoly.Box(0, 1e-30).Add(ppoly.Box(0, 1)), 2},
		"beside a giant":   {ppoly.Box(0, 1e15).Add(ppoly.Box(1e-9, 5)), 3},
	} {
		if c.f.Len() != c.cells {
			t.Errorf("%s: %d cells, want %d: %v", name, c.f.Len(), c.cells, c.f.Breaks())
		}
	}
}

func TestExtremeAmplitudes(t *testing.T) {
	for _, size := range []float64{1e-300, 1e-170, 1e170, 1e305} {
		f := ppoly.BSpline(2).MulScalar(size)
		near(t, "Norm", f.Norm()/size, math.Sqrt(2.0/3), 1e-15)
		near(t, "a chain", f.Add(f).Upscale(1).D().Antiderivative().At(1)/size, 2, 1e-15)
	}
	near(t, "the norm of zero", ppoly.Zero(ppoly.Piece{B: 3}, 2).Norm(), 0, 0)
}

func TestDirectConvolutionKeepsTails(t *testing.T) {
	const cells = 300
	rows := make([][]float64, cells)
	for i := range rows {
		rows[i] = []float64{math.Ldexp(1, -i)}
	}
	f := ppoly.Must(ppoly.New(ppoly.Piece{B: cells}, rows))
	// At the breakpoint r+1, each of the r+1 pairs of cells with i+j = r gives 2^−r.
	near(t, "the tail", f.ConvolutionDirect(f).At(251)/math.Ldexp(251, -250), 1, 1e-14)
}

func TestSlicesAreCopiedInAndOut(t *testing.T) {
	breaks, rows := []float64{0, 0.3, 1}, [][]float64{{1}, {2}}
	f := ppoly.Must(ppoly.FromBreaksLegendre(breaks, rows))
	d := f.Description()
	breaks[1], rows[0][0], f.Breaks()[1], f.Legendre()[0][0], f.Coeffs(0)[0], d.Breaks[1], d.Coeffs[0][0] = 0, 9, 0, 9, 9, 0, 9
	near(t, "the value", f.At(0.2), 1, 0)
}
