package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// pairBlock emits the sums of products of height coefficients of a's cells, in ascending order, with four of b's, in
// descending order.
func pairBlock(height int) {
	text(fmt.Sprint("pairBlock", height), "func(sums, a, b *float64, count, widthA, widthB int, mask *int64)",
		fmt.Sprintf("writes %d×4 pair sums, a row at a time. It reads only the coefficients of b that mask selects.", height))
	sums, a, b, count, widthA, widthB := param("sums"), param("a"), param("b"), param("count"), param("widthA"), param("widthB")
	mask := load(operand.Mem{Base: param("mask")})
	build.SHLQ(operand.U8(3), widthA)
	build.SHLQ(operand.U8(3), widthB)
	rows := zeros(height)
	countDown("pair", count, func() {
		y := build.YMM()
		build.VMASKMOVPD(operand.Mem{Base: b}, mask, y)
		for m, row := range rows {
			build.VFMADD231PD(y, broadcast(operand.Mem{Base: a, Disp: 8 * m}), row)
		}
		build.ADDQ(widthA, a)
		build.SUBQ(widthB, b)
	})
	for _, row := range rows {
		build.VMOVUPD(row, operand.Mem{Base: sums})
		build.ADDQ(widthB, sums)
	}
	finish()
}
