package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// counting returns 0, 1, 2, 3.
func counting() operand.Mem { return vectorFrom("counting", [4]float64{0, 1, 2, 3}) }

func lattice() {
	text("lattice", "func(out *float64, n int, first, step, origin float64)", "writes n values of origin + (first + i)·step.")
	out, step, origin := param("out"), broadcastParam("step"), broadcastParam("origin")
	index := plus(broadcastParam("first"), counting())
	eachVector(func(i reg.Register) {
		build.VMOVUPD(plus(origin, times(index, step)), element(out, i, 0))
		build.VADDPD(number(4), index, index)
	})
}

func divideRows() {
	text("divideRows", "func(rows *float64, values int, breaks *float64, n int)", "divides n rows by the widths of their cells.")
	values, breaks := param("values"), param("breaks")
	l := evenLanes(param("rows"), values)
	eachVector(func(i reg.Register) {
		widths, left := minus(load(element(breaks, i, 8)), element(breaks, i, 0)), build.GP64()
		build.MOVQ(values, left)
		countDown("value", left, func() {
			l.store(0, into(build.VDIVPD, widths, l.single(0)))
			build.ADDQ(operand.U8(8), l.base)
		})
		build.LEAQ(l.at(3, 0), l.base)
	})
}
