// Package program lists the CUDA programs and their specialisations. It is plain Go, and needs no GPU.
package program

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

// The shapes of work that kernels and their launchers agree on.
const (
	Threads       = 128 // in a block, unless the program says otherwise
	EvaluatePairs = 3   // of points for each thread, unless the rows are in shared memory
	SumItems      = 8   // values for each thread
	StrayItems    = 16  // breakpoints for each thread
	MaxRadix      = 16  // of an FFT's pass
)

// Program is a source file with values for its macros.
type Program struct {
	File    string
	macros  string // NAME=VALUE, apart by spaces
	prelude string // generated code that comes before the file
	threads int    // in a block, if not Threads
	inline  *legendre.Table
}

// The programs that have no specialisations.
var (
	Ramp     = Program{File: "ramp.cu"}
	Breaks   = specialised("breaks.cu", "ITEMS=%d", StrayItems)
	Convolve = Program{File: "convolve.cu"}
	Spectrum = Program{File: "spectrum.cu"}
)

func specialised(file, macros string, values ...any) Program {
	return Program{File: file, macros: fmt.Sprintf(macros, values...)}
}

const evaluateMacros = "WIDTH=%d KIND=%d OUTSIDE=%d PAIRS=%d"

// Evaluate returns the evaluation kernel.
func Evaluate(width int, m *mesh.Mesh, outside engine.Outside) Program {
	return specialised("evaluate.cu", evaluateMacros, width, m.Kind, outside, EvaluatePairs)
}

// EvaluateShared returns the evaluation kernel whose blocks each hold all rows in shared memory, and the bytes that they take
// there, which exceed room if they do not fit. Wide rows are padded to whole rounds of the banks, for reads that never
// collide. Others take an odd number of pairs, so that random rows spread over the banks.
func EvaluateShared(width int, m *mesh.Mesh, outside engine.Outside, room int) (p Program, bytes int) {
	pitch, threads := (width+15)/16*8, 768 // sorting what was read takes registers
	if width <= 10 || 16*pitch*m.N > room {
		pitch, threads = (width+1)/2|1, 1024
	}
	p = specialised("evaluate.cu", evaluateMacros+" PITCH=%d", width, m.Kind, outside, 2, pitch)
	return p.WithThreads(threads), 16 * pitch * m.N
}

// EvaluateGuided returns the evaluation kernel for a long uneven list, and the bytes of shared memory that its guide takes.
// Those are lost to the cache, so the guide is no longer than it pays to be.
func EvaluateGuided(width int, outside engine.Outside, room int) (p Program, bytes int) {
	entries := min(1<<14, room/8)
	p = specialised("evaluate.cu", evaluateMacros+" GUIDE=%d", width, mesh.UnevenList, outside, 1, entries)
	return p.WithThreads(512), 4 * (entries + 1)
}

// Sum returns the weighted sums.
func Sum(width int) Program { return specialised("sum.cu", "WIDTH=%d ITEMS=%d", width, SumItems) }

// Resample returns the kernel that moves rows to a finer mesh.
func Resample(width int) Program { return specialised("resample.cu", "WIDTH=%d", width) }

// Integrate returns the kernel of integrals and inner products. Without a second operand, widthB is 0.
func Integrate(widthA, widthB int) Program {
	return specialised("integrate.cu", "WIDTH=%d WIDTH_B=%d", widthA, widthB)
}

// Accumulate returns the antiderivative, and how many cells each thread holds.
func Accumulate(width int, m *mesh.Mesh) (p Program, rounds int) {
	rounds = min(max(16/width, 1), 8)
	return specialised("accumulate.cu", "WIDTH=%d KIND=%d ROUNDS=%d", width, min(m.Kind, mesh.EvenList), rounds), rounds
}

// FFT returns one pass of an FFT.
func FFT(radix int, first bool) Program {
	p := specialised("fft.cu", "RADIX=%d FIRST=%d", radix, oneIf(first))
	p.prelude = rootsOfUnity()[radix]
	return p
}

// rootsOfUnity holds the macro ROOTS for each radix.
var rootsOfUnity = sync.OnceValue(func() (macros [MaxRadix + 1]string) {
	for radix := range macros {
		macros[radix] = "#define ROOTS"
		for k := range radix {
			sin, cos := math.Sincos(-2 * math.Pi * math.Remainder(float64(k), float64(radix)) / float64(radix))
			macros[radix] += fmt.Sprintf(" {%x, %x},", cos, sin)
		}
		macros[radix] += "\n"
	}
	return macros
})

// Table returns the kernel that applies a table to so many cells of a first operand, and for a bilinear table to one of
// a second. A table whose rows fit in registers becomes part of the code.
func Table(t *legendre.Table, cells, widthA, widthB int) Program {
	p := specialised("table.cu", "WIDTH_A=%d WIDTH_B=%d CELLS=%d OUTPUTS=%d", widthA, widthB, cells, len(t.Terms))
	if len(t.Terms) <= 32 && cells*widthA+widthB <= 40 && t.Size <= 1024 {
		p.inline = t
	}
	return p
}

// ForMembers returns the program for so many members. A lone member's program does not look for the member at all.
func (p Program) ForMembers(count int) Program {
	if count > 1 {
		p.macros += " MANY=1"
	}
	return p
}

// InTeams is ForMembers for a kernel in which teams of threads add up cells, and also returns the size of a team.
// Members that are too short to occupy a block share one.
func (p Program) InTeams(count, cells int) (program Program, team int) {
	if count == 1 {
		return p, Threads
	}
	p.macros += fmt.Sprint(" LOG_TEAM=", LogThreads(cells))
	return p.ForMembers(count), 1 << LogThreads(cells)
}

// WithThreads returns the program for another size of block.
func (p Program) WithThreads(threads int) Program {
	p.threads, p.macros = threads, fmt.Sprint(p.macros, " BLOCK_OF_", threads, "=1")
	return p
}

// Threads returns the size of the program's blocks.
func (p Program) Threads() int { return cmp.Or(p.threads, Threads) }

// Inlined reports whether the program holds its table as code.
func (p Program) Inlined() bool { return p.inline != nil }

// Key identifies the program within a process, and names it in errors.
func (p Program) Key() string {
	if p.Inlined() {
		return p.File + " " + p.macros + " " + p.inline.Name
	}
	return p.File + " " + p.macros + p.prelude
}

// Source returns the text to compile, which includes the files of package kernels by name.
func (p Program) Source() string {
	var text strings.Builder
	fmt.Fprintf(&text, "#define THREADS %d\n", p.Threads())
	for macro := range strings.FieldsSeq(p.macros) {
		fmt.Fprintf(&text, "#define %s\n", strings.Replace(macro, "=", " ", 1))
	}
	text.WriteString(p.prelude)
	if p.Inlined() {
		text.WriteString("#define TABLE")
		for k, terms := range p.inline.Terms {
			fmt.Fprintf(&text, " \\\n  out[%d] = 0", k)
			for _, t := range terms {
				fmt.Fprintf(&text, " + %x * a[%d] * (WIDTH_B ? b[%d] : 1.0)", t.Weight, t.A, t.B)
			}
			text.WriteString(";")
		}
	}
	fmt.Fprintf(&text, "\n#include %q\n", p.File)
	return text.String()
}
