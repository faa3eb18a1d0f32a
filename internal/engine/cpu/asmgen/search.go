package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These loops find the cells of points on an uneven mesh.

func countBreaks() {
	const vectors = 4
	text("countBreaks", "func(cells *int, xs *float64, n int, breaks *float64, count int)",
		"writes, for each of n points, how many of some breakpoints are not above it. n is a multiple of 16.")
	cells, xs, breaks := param("cells"), param("xs"), param("breaks")
	i := build.GP64()
	build.XORQ(i, i)
	build.Label("next")
	counts, x, k := zeros(vectors), make([]reg.VecVirtual, vectors), param("count")
	for v := range x {
		x[v] = load(element(xs, i, 32*v))
	}
	countDown("breakpoint", k, func() {
		at := broadcast(element(breaks, k, -8))
		for v := range x {
			build.VPSUBQ(compare(x[v], atLeast, at), counts[v], counts[v]) // a true mask is −1
		}
	})
	for v, count := range counts {
		build.VMOVDQU(count, element(cells, i, 32*v))
	}
	build.ADDQ(operand.U8(4*vectors), i)
	build.CMPQ(i, argument("n"))
	build.JLT(operand.LabelRef("next"))
	finish()
}

// lookUpBuckets has two loops, since a lane that was just stored is slow to load.
func lookUpBuckets() {
	text("lookUpBuckets", "func(cells *int, xs *float64, n int, first *int32, lo, density, last float64, most int)",
		"writes the first cell of the bucket of each of n points, or most if that is less.")
	cells, xs, lo, density, last := param("cells"), param("xs"), broadcastParam("lo"), broadcastParam("density"), broadcastParam("last")
	loopVectors(func(i reg.Register) {
		bucket := floor(times(minus(load(element(xs, i, 0)), lo), density))
		build.VMAXPD(number(0), bucket, bucket)
		build.VMINPD(last, bucket, bucket)
		build.VMOVDQU(whole(bucket), element(cells, i, 0))
	})
	first, most, n := param("first"), param("most"), param("n")
	countDown("lookUp", n, func() {
		cell := build.GP64()
		build.MOVQ(element(cells, n, -8), cell)
		build.MOVLQSX(operand.Mem{Base: first, Index: cell, Scale: 4}, cell)
		build.CMPQ(cell, most)
		build.CMOVQGT(most, cell)
		build.MOVQ(cell, element(cells, n, -8))
	})
	finish()
}

func locateNear() {
	text("locateNear", locateSignature+", breaks *float64, from int) int",
		"is locateFound from a place on, where each point lies in its offset's cell or one of the next two. It returns where it stopped.")
	l := startLocating(keepFrom, keepTo, rowBytes, hi)
	breaks, i := param("breaks"), param("from")
	build.VMOVUPD(operand.Mem{Base: l.places, Disp: allKeptAt}, l.allKept)
	build.Label("next")
	x, near := l.load(i), loadLanes(breaks, l.places, i, offsetAt, 8)
	left, second := near.pair(0)
	third, fourth := near.pair(2)
	beyond := into(build.VANDPD, compare(x, atLeast, fourth), compare(fourth, less, l.field(hi)))
	build.VTESTPD(beyond, beyond)
	build.JNZ(operand.LabelRef("stop"))
	one, two := compare(x, atLeast, second), compare(x, atLeast, third)
	choose := func(a, b, c reg.VecVirtual) reg.VecVirtual {
		chosen := build.YMM()
		build.VBLENDVPD(one, b, a, chosen)
		build.VBLENDVPD(two, c, chosen, chosen)
		return chosen
	}
	cell := into(build.VPSUBQ, two, into(build.VPSUBQ, one, load(element(l.places, i, offsetAt)))) // a true mask is −1
	l.store(i, asFloats(cell), between(x, choose(left, second, third), choose(second, third, fourth)))
	build.ADDQ(operand.U8(4), i)
	build.CMPQ(i, argument("n"))
	build.JLT(operand.LabelRef("next"))
	build.Label("stop")
	build.VMOVUPD(l.allKept, operand.Mem{Base: l.places, Disp: allKeptAt})
	build.Store(i, build.ReturnIndex(0))
	finish()
}
