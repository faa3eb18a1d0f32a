package mesh

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func listed(t *testing.T, breaks []float64) Mesh {
	t.Helper()
	m, err := FromBreaks(breaks)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func unevenBreaks(random *rand.Rand, cells int) []float64 {
	breaks := make([]float64, cells+1)
	for i := range breaks {
		breaks[i] = 1 + float64(i) + 0.9*random.Float64()
	}
	return breaks
}

// One in so many of b's breakpoints is a's, or the float64 after it. Sorting says what must come out.
func TestLongMergesAreSortedUnions(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	for _, oneIn := range []int{1, 2, 3, 20, chunk, math.MaxInt} {
		for _, cells := range []int{chunk - 1, chunk, 2*chunk + random.IntN(chunk)} {
			first, second := unevenBreaks(random, cells), unevenBreaks(random, cells)
			want := slices.Clone(first)
			for i, x := range first {
				switch {
				case random.IntN(oneIn) > 0 || i == cells:
					want = append(want, second[i])
				case random.IntN(2) == 0:
					second[i] = x
				default:
					second[i] = math.Nextafter(x, math.Inf(1))
				}
			}
			slices.Sort(want)
			a, b := listed(t, first), listed(t, second)
			for _, pair := range [][2]*Mesh{{&a, &b}, {&b, &a}} {
				if got, err := merge(pair[0], pair[1], Span, Leeway{AtEnds: true}); err != nil || !slices.Equal(got.Breaks(), want) {
					t.Fatalf("%d cells with one in %d shared give %d, want %d: %v", cells, oneIn, got.N, len(want)-1, err)
				}
			}
		}
	}
}

func TestEveryChunkOfALongListIsLookedAt(t *testing.T) {
	const cells = 3*chunk + 5
	even, _ := Even(0, 0.1*cells, cells)
	fine, _ := even.Split(1)
	for _, i := range []int{1, chunk - 1, chunk, chunk + 1, 2 * chunk, 3 * chunk, cells - 1} {
		with := func(x float64) []float64 {
			breaks := even.Breaks()
			breaks[i] = x
			return breaks
		}
		for _, flaw := range []float64{math.NaN(), math.Inf(1), even.Break(i - 1), even.Break(i + 1)} {
			if _, err := FromBreaks(with(flaw)); err == nil {
				t.Errorf("breakpoint %d may be %v", i, flaw)
			}
		}
		same, rounded, moved := listed(t, with(even.Break(i))), listed(t, with(math.Nextafter(even.Break(i), 0))), listed(t, with(even.Break(i)+0.01))
		if same.Kind != Uniform || rounded.Kind != EvenList || moved.Kind != UnevenList {
			t.Errorf("changes to breakpoint %d give kinds %d, %d and %d", i, same.Kind, rounded.Kind, moved.Kind)
		}
		other := listed(t, with(even.Break(i)+0.02))
		if _, aligned := Offset(&moved, &other); aligned || fine.refines(&moved) {
			t.Errorf("the move of breakpoint %d went unseen", i)
		}
	}
}

func TestBucketsCountTheBreakpointsBeforeThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	for _, cells := range []int{1, 2, 50, chunk, 4*chunk + 1} {
		for _, power := range []float64{1, 0.05, 20} { // the last two crowd whole chunks into a bucket
			breaks := unevenBreaks(random, cells)
			for i, x := range breaks {
				breaks[i] = math.Pow(x, power)
			}
			got, want := (&List{breaks: breaks}).Buckets(), make([]int32, 2*cells+1)
			for _, x := range breaks[1:cells] {
				want[clampIndex((x-breaks[0])*got.Density, 2*cells-1)+1]++
			}
			for k := range 2 * cells {
				want[k+1] += want[k]
			}
			if !slices.Equal(got.First, want) {
				t.Errorf("the table of %d cells, to the power %v, is wrong", cells, power)
			}
		}
	}
}
