package mesh

import (
	"math"
	"slices"
	"testing"
)

// countedCopy stands for breakpoints on a GPU.
type countedCopy struct {
	breaks []float64
	read   int
}

func (c *countedCopy) Read(dst []float64, from int) { c.read += copy(dst, c.breaks[from:]) }
func (c *countedCopy) Keep() KeptCopy               { return KeptCopy{Token: "kept"} }

func (c *countedCopy) farthest(even Mesh) (distance float64) {
	for i, x := range c.breaks {
		distance = max(distance, math.Abs(x-even.Break(i)))
	}
	return distance
}

func TestBreakpointsOnADeviceAreFetchedOnlyAsNeeded(t *testing.T) {
	const cells = 1 << 20
	for kind, at := range map[Kind]func(i float64) float64{
		Dyadic: func(i float64) float64 { return i / 8 }, Uniform: func(i float64) float64 { return i * 0.1 },
		EvenList: func(i float64) float64 { return (29*i - 9) / 10 }, UnevenList: func(i float64) float64 { return i * i },
	} {
		source := &countedCopy{breaks: make([]float64, cells+1)}
		for i := range source.breaks {
			source.breaks[i] = at(float64(i))
		}
		m, valid := FromDevice(source, cells, [2]float64{source.breaks[0], source.breaks[cells]}, source.farthest)
		twin, _ := FromDevice(source, cells, [2]float64{source.breaks[0], source.breaks[cells]}, source.farthest)
		m.Reach()
		if _, same := Offset(&m, &twin); !valid || !same || m.Kind != kind || m.Find(at(77.5)) != 77 || source.read > 40 {
			t.Errorf("kind %d: got kind %d, after reading %d values", kind, m.Kind, source.read)
		}
		if !slices.Equal(m.Breaks(), source.breaks) || source.read > cells+200 {
			t.Errorf("kind %d: the breakpoints differ, or %d reads are too many", kind, source.read)
		}
		if twin.Listed() {
			twin.List.BeforeKeeping()
			want := slices.Clone(source.breaks)
			if clear(source.breaks); !slices.Equal(twin.Breaks(), want) || twin.List.Kept.Token != "kept" {
				t.Errorf("kind %d: the breakpoints did not outlast their device", kind)
			}
		}
	}
}
