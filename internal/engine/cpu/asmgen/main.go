// Command asmgen writes the AVX2 loops of package cpu, or with -wide its AVX-512 ones. It is a module of its own, so that the library
// does not depend on the generator. Run it with go generate in the folder above.
package main

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Byte offsets in cpu.places.
const (
	batch     = 128
	offsetAt  = 0
	sAt       = 8 * batch
	keepAt    = 16 * batch
	allKeptAt = 24 * batch
)

func main() {
	flag.Parse()
	build.ConstraintExpr("!purego")
	if *wide {
		wideLoops()
	} else {
		loops()
	}
	build.Generate()
}

func loops() {
	locateDyadic()
	locateUniform()
	locateEvenList()
	locateFound()
	countBreaks()
	lookUpBuckets()
	locateNear()
	for width := 1; width <= 4; width++ {
		clenshawFixed(width)
	}
	clenshawAny("clenshaw", 1)
	clenshawAny("clenshawInThrees", 3)
	clenshawInCell("clenshawInCell", 4)
	prefetchRows()
	locateParts()
	horner()
	hornerInPart("hornerInPart", 4)
	loadTile()
	storeTile()
	sumTerms("sumLinear", false)
	sumTerms("sumBilinear", true)
	lattice()
	divideRows()
	hermite()
	chords()
	harmonicMeans()
	combine()
	legendreLanes()
	weighRows()
	for vectors := range 5 {
		contract(vectors)
	}
	cubicSplineLanes()
	for _, far := range []bool{false, true} {
		contractCubic(2, far)
		contractCubic(3, far)
	}
	cutLattice()
	cutList()
	restrictCubics()
	restrictRows()
	for height := 1; height <= 4; height++ {
		pairBlock(height)
	}
	elementwise()
	streamScaledAbs()
	streamWeighted()
	streamLargest()
	streamAddCompensated()
	streamSum()
	streamDot()
	streamDotRows()
	addRows()
	streamBelow()
	for order := 3; order <= 8; order++ {
		sweep(order)
	}
}

func text(name, signature, doc string) {
	if *wide {
		name += "Wide"
	}
	build.TEXT(name, build.NOSPLIT, signature)
	build.Doc(name + " " + doc)
	build.Pragma("noescape")
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// eachVector runs body for the index i of each vector below the parameter n, and ends the function.
func eachVector(body func(i reg.Register)) {
	loopVectors(body)
	finish()
}

// loopVectors is eachVector for a function that goes on after the loop.
func loopVectors(body func(i reg.Register)) {
	n, i := param("n"), build.GP64()
	build.XORQ(i, i)
	build.Label("next")
	body(i)
	build.ADDQ(operand.U8(laneCount()), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("next"))
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}

func element(base, i reg.Register, displacement int) operand.Mem {
	if i == nil {
		return operand.Mem{Base: base, Disp: displacement}
	}
	return operand.Mem{Base: base, Index: i, Scale: 8, Disp: displacement}
}

func load(at operand.Mem) reg.VecVirtual {
	v := vector()
	build.VMOVUPD(at, v)
	return v
}

func zeros(count int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, count)
	for i := range vectors {
		vectors[i] = load(number(0))
	}
	return vectors
}

// broadcastParam reads the argument in place. build.Load would emit SSE, which stalls when mixed with AVX.
func broadcastParam(name string) reg.VecVirtual { return broadcast(argument(name)) }

// argument addresses a parameter, which then needs no register.
func argument(name string) operand.Mem {
	component, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return component.Addr
}

func broadcast(at operand.Mem) reg.VecVirtual {
	v := vector()
	build.VBROADCASTSD(at, v)
	return v
}

// into emits a three-operand instruction with a fresh destination. As in Go's assembly, sub(a, b) is b − a.
func into(instruction func(...operand.Op), a, b operand.Op) reg.VecVirtual {
	v := vector()
	instruction(a, b, v)
	return v
}

func plus(a, b operand.Op) reg.VecVirtual  { return into(build.VADDPD, b, a) }
func minus(a, b operand.Op) reg.VecVirtual { return into(build.VSUBPD, b, a) }
func times(a, b operand.Op) reg.VecVirtual { return into(build.VMULPD, b, a) }
