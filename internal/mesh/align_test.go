package mesh

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNestedMeshesShareTheFinerOnesBreakpoints(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	must := func(m Mesh, err error) Mesh {
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	somePart := func(m Mesh) Mesh {
		return m.Slice(random.IntN(2)*random.IntN(m.N/2), m.N-random.IntN(2)*random.IntN(m.N/2))
	}
	nested := 0
	for range 3000 {
		cells, lo := 2+random.IntN(30), []float64{0, -0.7, 1e6}[random.IntN(3)]
		hi := lo + float64(cells)*[]float64{0.1, 0.25, 3}[random.IntN(3)]
		a := must(Even(lo, hi, cells))
		if random.IntN(4) == 0 {
			breaks := a.Breaks()
			breaks[1] += 0.01
			a = must(FromBreaks(breaks))
		}
		b := must(a.Split(1 + random.IntN(3)))
		if random.IntN(2) == 0 {
			b = must(Even(lo, hi, cells*(2+random.IntN(5))))
		}
		coarse, fine := somePart(a), somePart(b)
		breaks := fine.Breaks()
		want := !slices.ContainsFunc(coarse.Breaks(), func(x float64) bool { return !slices.Contains(breaks, x) })
		if fine.refines(&coarse) != want {
			t.Fatalf("that %v holds %v is %v", breaks, coarse.Breaks(), want)
		}
		if !want {
			continue
		}
		nested++
		for extent := Span; extent <= Second; extent++ {
			for _, pair := range [][2]*Mesh{{&fine, &coarse}, {&coarse, &fine}} {
				got, merged := must(union(pair[0], pair[1], extent, Leeway{AtEnds: true})), must(merge(pair[0], pair[1], extent, Leeway{AtEnds: true}))
				if !slices.Equal(got.Breaks(), merged.Breaks()) {
					t.Fatalf("extent %d has %v, want %v", extent, got.Breaks(), merged.Breaks())
				}
			}
		}
	}
	if nested < 500 {
		t.Errorf("only %d pairs were nested", nested)
	}
}
