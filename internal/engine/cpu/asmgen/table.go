package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A tile holds one value of each of 16 blocks side by side, so that a table's term is four vector operations.
const (
	tileVectors = 4
	tileShift   = 7 // a row of the tile has 2^7 bytes
	tileBytes   = 1 << tileShift
)

// countDown runs body as many times as counter says, which is at least once.
func countDown(label string, counter reg.Register, body func()) {
	build.Label(label)
	body()
	build.DECQ(counter)
	build.JNZ(operand.LabelRef(label))
}

// transposing runs body for each value of each group of four blocks, with its place in the blocks and in the tile.
func transposing(body func(blocks lanes, tile operand.Mem)) {
	tile, first, stride, values, groups := param("tile"), param("blocks"), param("stride"), param("values"), param("groups")
	l := evenLanes(build.GP64(), stride)
	build.SHLQ(operand.U8(5), stride)
	countDown("group", groups, func() {
		at, left := build.GP64(), build.GP64()
		build.MOVQ(first, l.base)
		build.MOVQ(tile, at)
		build.MOVQ(values, left)
		countDown("value", left, func() {
			body(l, operand.Mem{Base: at})
			build.ADDQ(operand.U8(8), l.base)
			build.ADDQ(operand.U32(tileBytes), at)
		})
		build.ADDQ(stride, first)
		build.ADDQ(operand.U8(32), tile)
	})
	finish()
}

func loadTile() {
	text("loadTile", "func(tile, blocks *float64, stride, values, groups int)", "transposes groups of four blocks into a tile.")
	transposing(func(blocks lanes, tile operand.Mem) { build.VMOVUPD(blocks.single(0), tile) })
}

func storeTile() {
	text("storeTile", "func(tile, blocks *float64, stride, values, groups int, scale float64)", "undoes loadTile, with a factor.")
	scale := broadcastParam("scale")
	transposing(func(blocks lanes, tile operand.Mem) { blocks.store(0, times(scale, tile)) })
}

// sumTerms knows the layout of legendre.Term: two 32-bit indices and a weight.
func sumTerms(name string, bilinear bool) {
	text(name, "func(out, a, b *float64, terms *int32, count int)", "sums one output's terms over a tile.")
	out, a, b, terms, count := param("out"), param("a"), param("b"), param("terms"), param("count")
	sums := zeros(tileVectors)
	row := func(tile reg.Register, field int) operand.Mem {
		index := build.GP64()
		build.MOVLQSX(operand.Mem{Base: terms, Disp: field}, index)
		build.SHLQ(operand.U8(tileShift), index)
		return operand.Mem{Base: tile, Index: index, Scale: 1}
	}
	countDown("term", count, func() {
		weight, last := broadcast(operand.Mem{Base: terms, Disp: 8}), row(a, 0)
		var other operand.Mem
		if bilinear {
			other = row(b, 4)
		}
		for v, sum := range sums {
			factor := weight
			if bilinear {
				factor = into(build.VMULPD, other.Offset(32*v), weight)
			}
			build.VFMADD231PD(last.Offset(32*v), factor, sum)
		}
		build.ADDQ(operand.U8(16), terms)
	})
	for v, sum := range sums {
		build.VMOVUPD(sum, operand.Mem{Base: out, Disp: 32 * v})
	}
	finish()
}
