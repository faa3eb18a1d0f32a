package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func hermite() {
	text("hermite", "func(rows, x, y, slopes *float64, n int, squares *[4]float64)", "is cpu.HermiteRows on n cells. Each lane of squares gets a part of their sum.")
	rows, x, y, slopes, squares := param("rows"), param("x"), param("y"), param("slopes"), zeros(1)[0]
	loopVectors(func(i reg.Register) {
		left, slope, next := load(element(y, i, 0)), load(element(slopes, i, 0)), load(element(slopes, i, 8))
		width, halfRise := change(x, i), times(minus(load(element(y, i, 8)), left), number(0.5))
		quadratic := times(times(width, minus(next, slope)), number(1.0/12))
		cubic := times(minus(times(width, plus(next, slope)), times(halfRise, number(4))), number(1.0/20))
		mean, linear := minus(plus(left, halfRise), quadratic), minus(halfRise, cubic)
		build.VADDPD(plus(plus(times(mean, mean), times(linear, linear)), plus(times(quadratic, quadratic), times(cubic, cubic))), squares, squares)
		for cell, unpack := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
			low, high := into(unpack, linear, mean), into(unpack, cubic, quadratic)
			for half, selector := range []uint8{0x20, 0x31} {
				row := build.YMM()
				build.VPERM2F128(operand.U8(selector), high, low, row)
				build.VMOVUPD(row, operand.Mem{Base: rows, Disp: 32 * (cell + 2*half)})
			}
		}
		build.PREFETCHT0(operand.Mem{Base: rows, Disp: streamAhead})
		build.PREFETCHT0(operand.Mem{Base: rows, Disp: streamAhead + 64})
		build.ADDQ(operand.U32(128), rows)
	})
	build.VMOVUPD(squares, operand.Mem{Base: param("squares")})
	finish()
}

func chords() {
	text("chordsBetween", "func(out, x, y *float64, n int)", "writes the slopes across n cells.")
	out, x, y := param("out"), param("x"), param("y")
	eachVector(func(i reg.Register) {
		build.VMOVUPD(into(build.VDIVPD, change(x, i), change(y, i)), element(out, i, 0))
	})
}

// change returns the differences from four values to those after them.
func change(values, i reg.Register) reg.VecVirtual {
	return minus(load(element(values, i, 8)), element(values, i, 0))
}

func harmonicMeans() {
	text("harmonicMeans", "func(slopes, x, chords *float64, n int)", "is cpu.innerSlopes on n samples.")
	slopes, x, chords := param("slopes"), param("x"), param("chords")
	eachVector(func(i reg.Register) {
		left, right := load(element(chords, i, 0)), load(element(chords, i, 8))
		before, after := change(x, i), minus(load(element(x, i, 16)), element(x, i, 8))
		share := into(build.VDIVPD, times(plus(before, after), number(3)), plus(before, plus(after, after)))
		slope := times(right, into(build.VDIVPD, plus(times(share, right), times(minus(load(number(1)), share), left)), left))
		flat := into(build.VORPD, compare(left, equal, number(0)), into(build.VXORPD, left, right)) // in the sign bit
		build.VBLENDVPD(flat, number(0), slope, slope)
		build.VMOVUPD(slope, element(slopes, i, 0))
	})
}
