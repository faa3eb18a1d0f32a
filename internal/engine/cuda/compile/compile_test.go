//go:build cuda

package compile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/basis/legendre"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/program"
	"github.com/piecewisepoly/piecewise/internal/mesh"
	"github.com/piecewisepoly/piecewise/kernels"
)

// otherPrograms is filled by the test file of each further family of kernels.
var otherPrograms []program.Program

func everyProgram() []program.Program {
	programs := append([]program.Program{program.Ramp, program.Breaks, program.Convolve, program.Spectrum}, otherPrograms...)
	for _, radix := range []int{2, 3, 4, 5, 8, program.MaxRadix} {
		programs = append(programs, program.FFT(radix, false))
	}
	programs = append(programs, program.FFT(program.MaxRadix, true))
	meshes := []mesh.Mesh{{Kind: mesh.Dyadic}, {Kind: mesh.Uniform}, {Kind: mesh.EvenList}, {Kind: mesh.UnevenList}}
	for i, width := range []int{1, 4, 13, legendre.MaxWidth} {
		other := min(width, legendre.MaxWidth+1-width)
		shared, _ := program.EvaluateShared(width, &meshes[i], engine.Zero, 64<<10)
		guided, _ := program.EvaluateGuided(width, engine.Outside(i), 64<<10)
		accumulate, _ := program.Accumulate(min(width, legendre.MaxDegree), &meshes[i])
		programs = append(programs, shared, guided,
			program.Evaluate(width, &meshes[0], engine.Zero), program.Evaluate(width, &meshes[i], engine.Outside(i)),
			program.Evaluate(width, &meshes[i/2], engine.Unknown+engine.Outside(i%2)),
			program.Sum(width), program.Resample(width), accumulate,
			program.Integrate(width, 0), program.Integrate(width, other),
			program.Table(legendre.Crude(width), 2*legendre.CrudeBlock(width), width, 0),
			program.Table(legendre.Derivative(width), 1, width, 0),
			program.Table(legendre.Product(width, other), 1, width, other))
	}
	for _, p := range []program.Program{program.Convolve, program.Spectrum, program.Sum(4), program.Resample(4),
		program.Evaluate(4, &meshes[0], engine.Zero), program.Table(legendre.Product(4, 4), 1, 4, 4), program.Table(legendre.Derivative(40), 1, 40, 0)} {
		programs = append(programs, p.ForMembers(2))
	}
	narrow, _ := program.Accumulate(4, &meshes[0])
	wide, _ := program.Accumulate(40, &meshes[3])
	for _, cells := range []int{1, 10, 60, 1000} {
		for _, p := range []program.Program{narrow, wide, program.Integrate(4, 0), program.Integrate(4, 3)} {
			p, _ = p.InTeams(2, cells)
			programs = append(programs, p)
		}
	}
	return programs
}

func TestEveryKernelCompiles(t *testing.T) {
	t.Setenv("PPOLY_HOME", t.TempDir())
	compiled := map[string]bool{}
	for _, p := range everyProgram() {
		ptx, err := PTX(p.File, p.Source(), 90)
		if err != nil || !strings.Contains(ptx, ".entry") {
			t.Errorf("%s: no kernel came out: %v", p.Key(), err)
		}
		compiled[p.File] = true
	}
	files, _ := fs.Glob(kernels.Source(), "*.cu")
	for _, file := range files {
		if !compiled[file] {
			t.Errorf("%s is missing from everyProgram", file)
		}
	}
}

func TestCompileErrorCarriesTheLog(t *testing.T) {
	t.Setenv("PPOLY_HOME", t.TempDir())
	if _, err := PTX("sum.cu", program.Program{File: "sum.cu"}.Source(), 90); err == nil || !strings.Contains(err.Error(), "WIDTH") {
		t.Errorf("got %v, want the compiler's complaint about WIDTH", err)
	}
}

func TestCacheIsReadAndRepaired(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PPOLY_HOME", dir)
	want, err := PTX(program.Ramp.File, program.Ramp.Source(), 120)
	files, _ := filepath.Glob(filepath.Join(dir, "kernels", "*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("cached %v, with error %v", files, err)
	}
	store(files[0], "planted")
	if got, _ := PTX(program.Ramp.File, program.Ramp.Source(), 120); got != "planted" {
		t.Error("the cache was not read")
	}
	if err := os.Truncate(files[0], 20); err != nil {
		t.Fatal(err)
	}
	if got, _ := PTX(program.Ramp.File, program.Ramp.Source(), 120); got != want {
		t.Errorf("a damaged cache gave %q", got)
	}
}
