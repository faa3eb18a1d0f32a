package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The fields of cpu.locator, in order.
const (
	keepFrom = iota
	keepTo
	density
	first
	last
	rowBytes
	origin
	step
	lo
	hi
)

// Predicates of VCMPPD.
const (
	equal      operand.U8 = 0x00
	unordered  operand.U8 = 0x03
	less       operand.U8 = 0x11
	notLess    operand.U8 = 0x15
	notGreater operand.U8 = 0x1a
	atLeast    operand.U8 = 0x1d
)

const (
	roundDown       operand.U8 = 0x09
	locateSignature            = "func(places *int, xs *float64, n int, locator *float64"
)

var constants = map[string]operand.Mem{}

// vectorOf returns a constant in every lane, in memory.
func vectorOf(name string, value float64) operand.Mem {
	return vectorFrom(name, [4]float64{value, value, value, value})
}

func vectorFrom(name string, values [4]float64) operand.Mem {
	if _, ok := constants[name]; !ok {
		constants[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for lane := range laneCount() {
			build.DATA(8*lane, operand.F64(values[lane%len(values)]))
		}
	}
	return constants[name]
}

func number(value float64) operand.Mem {
	return vectorOf(strings.ReplaceAll(fmt.Sprint("number", value), ".", "_"), value)
}

// compare returns the mask of a predicate b.
func compare(a operand.Op, predicate operand.U8, b operand.Op) reg.VecVirtual {
	mask := vector()
	if *wide {
		build.VPMOVM2Q(compareToBits(a, predicate, b), mask)
		return mask
	}
	build.VCMPPD(predicate, b, a, mask)
	return mask
}

type locating struct {
	places, xs, locator reg.Register
	held                map[int]reg.VecVirtual
	allKept             reg.VecVirtual
}

// startLocating loads the parameters, and holds the given fields of the locator in registers.
func startLocating(fields ...int) *locating {
	l := &locating{param("places"), param("xs"), param("locator"), map[int]reg.VecVirtual{}, vector()}
	for _, f := range fields {
		l.held[f] = l.field(f)
	}
	return l
}

// each runs body on every vector of points, and then stores whether all were kept.
func (l *locating) each(body func(i reg.Register)) {
	build.VMOVAPD(compare(load(number(0)), equal, number(0)), l.allKept)
	loopVectors(body)
	if *wide {
		upper := build.YMM()
		build.VEXTRACTF64X4(operand.U8(1), l.allKept, upper)
		build.VANDPD(upper, l.allKept.AsY(), l.allKept.AsY())
	}
	build.VMOVUPD(l.allKept.AsY(), operand.Mem{Base: l.places, Disp: allKeptAt})
	finish()
}

func (l *locating) field(f int) reg.VecVirtual {
	if v, ok := l.held[f]; ok {
		return v
	}
	return broadcast(operand.Mem{Base: l.locator, Disp: 8 * f})
}

// load returns a vector of points, having stored their keep masks. NaN is kept, so that it comes out as NaN.
func (l *locating) load(i reg.Register) reg.VecVirtual {
	x := vector()
	build.PREFETCHT0(element(l.xs, i, 2*8*batch)) // fetch later points while this batch is evaluated
	build.VMOVUPD(element(l.xs, i, 0), x)
	keep := into(build.VANDPD, compare(x, notLess, l.field(keepFrom)), compare(x, notGreater, l.field(keepTo)))
	build.VMOVUPD(keep, element(l.places, i, keepAt))
	build.VANDPD(keep, l.allKept, l.allKept)
	return x
}

// clamp holds cell numbers inside the mesh. VMAXPD gives its first operand for NaN.
func (l *locating) clamp(cell reg.VecVirtual) {
	build.VMAXPD(number(0), cell, cell)
	build.VMINPD(l.field(last), cell, cell)
}

// whole converts whole numbers below 2^52 to integers: adding 2^52 leaves them in the low bits.
func whole(v reg.VecVirtual) reg.VecVirtual {
	shift := vectorOf("two52", 1<<52)
	return into(build.VPSUBQ, shift, into(build.VADDPD, shift, v))
}

// asFloats undoes whole.
func asFloats(v reg.VecVirtual) reg.VecVirtual {
	shift := vectorOf("two52", 1<<52)
	return into(build.VSUBPD, shift, into(build.VPADDQ, shift, v))
}

func (l *locating) store(i reg.Register, cell, t reg.VecVirtual) {
	build.VMOVUPD(into(build.VSUBPD, number(1), into(build.VADDPD, t, t)), element(l.places, i, sAt))
	build.VMOVUPD(whole(into(build.VMULPD, l.field(rowBytes), cell)), element(l.places, i, offsetAt))
}

func floor(v reg.VecVirtual) reg.VecVirtual {
	down := vector()
	if *wide {
		build.VRNDSCALEPD(roundDown, v, down)
	} else {
		build.VROUNDPD(roundDown, v, down)
	}
	return down
}

func locateDyadic() {
	text("locateDyadic", locateSignature+")", "fills the places of n points on a dyadic mesh.")
	l := startLocating(keepFrom, keepTo, density, first, last, rowBytes)
	l.each(func(i reg.Register) {
		u := into(build.VMULPD, l.field(density), l.load(i))
		cell := into(build.VSUBPD, l.field(first), floor(u))
		l.clamp(cell)
		l.store(i, cell, into(build.VSUBPD, into(build.VADDPD, l.field(first), cell), u))
	})
}

// locateEven guesses each cell by a multiply and a floor, and moves by one where the true breakpoints disagree.
func (l *locating) locateEven(ends func(i reg.Register, cell, left, right reg.VecVirtual)) {
	l.each(func(i reg.Register) {
		x := l.load(i)
		cell := floor(into(build.VMULPD, l.field(density), into(build.VSUBPD, l.field(lo), x)))
		l.clamp(cell)
		left, right := vector(), vector()
		ends(i, cell, left, right)
		before, after := compare(x, less, left), compare(x, atLeast, right)
		wrong := into(build.VORPD, before, after)
		build.VTESTPD(wrong, wrong)
		build.JZ(operand.LabelRef("found"))
		build.VSUBPD(into(build.VANDPD, number(1), before), cell, cell)
		build.VADDPD(into(build.VANDPD, number(1), after), cell, cell)
		l.clamp(cell)
		ends(i, cell, left, right)
		build.Label("found")
		l.store(i, cell, between(x, left, right))
	})
}

func locateUniform() {
	text("locateUniform", locateSignature+")", "fills the places of n points on a uniform mesh.")
	l := startLocating(density, first, last, origin, step, lo)
	l.locateEven(func(_ reg.Register, cell, left, right reg.VecVirtual) {
		index := into(build.VADDPD, l.field(first), cell)
		build.VADDPD(l.field(origin), into(build.VMULPD, l.field(step), index), left)
		build.VADDPD(l.field(origin), into(build.VMULPD, l.field(step), into(build.VADDPD, number(1), index)), right)
		build.VBLENDVPD(compare(cell, equal, number(0)), l.field(lo), left, left)
		build.VBLENDVPD(compare(cell, equal, l.field(last)), l.field(hi), right, right)
	})
}

// listedEnds loads the breakpoints of four cells, whose numbers are in memory. Plain loads beat gathers.
func (l *locating) listedEnds(breaks, i reg.Register) (left, right reg.VecVirtual) {
	return loadLanes(breaks, l.places, i, offsetAt, 8).pair(0)
}

func locateEvenList() {
	text("locateEvenList", locateSignature+", breaks *float64)", "fills the places of n points among listed, even breakpoints.")
	l := startLocating(density, last, lo)
	breaks := param("breaks")
	l.locateEven(func(i reg.Register, cell, left, right reg.VecVirtual) {
		build.VMOVDQU(whole(cell), element(l.places, i, offsetAt))
		from, to := l.listedEnds(breaks, i)
		build.VMOVAPD(from, left)
		build.VMOVAPD(to, right)
	})
}

func locateFound() {
	text("locateFound", locateSignature+", breaks *float64)", "completes n places, whose offsets hold the numbers of their cells.")
	l := startLocating(keepFrom, keepTo, rowBytes)
	breaks := param("breaks")
	l.each(func(i reg.Register) {
		left, right := l.listedEnds(breaks, i)
		l.store(i, asFloats(load(element(l.places, i, offsetAt))), between(l.load(i), left, right))
	})
}

func between(x, left, right reg.VecVirtual) reg.VecVirtual {
	return into(build.VDIVPD, into(build.VSUBPD, left, right), into(build.VSUBPD, left, x))
}
