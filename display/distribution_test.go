package display_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/piecewisepoly/piecewise/display"
	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/dist"
)

func ExampleShow_distribution() {
	display.Show(dist.Uniform(1000, 1002))
	display.Show(dist.Dist{})
	// Output:
	// distribution on [1000, 1002] with mean 1001 and standard deviation 0.57735; skewness 0, excess kurtosis -1.2; exact
	//              0.135%     2.5%     25%   50%     75%    97.5%    99.865%
	// quantile  1000.0027  1000.05  1000.5  1001  1001.5  1001.95  1001.9973
	// no distribution (the zero Dist)
}

func ExampleShow_pointMasses() {
	display.Show(dist.Uniform(-1, 1).Clamp(0, 1))
	display.Show(dist.Point(3))
	display.Show(display.Plot().Density("die", dist.Discrete([]float64{1, 2, 3, 4, 5, 6}, nil)))
	// Output:
	// distribution on [0, 1] with mean 0.25 and standard deviation 0.322749; a point mass of 0.5 at 0; skewness 0.93, excess kurtosis -0.624; exact
	//           0.135%  2.5%  25%  50%  75%  97.5%  99.865%
	// quantile       0     0    0    0  0.5   0.95   0.9973
	// distribution on [3, 3] with mean 3 and standard deviation 0; a point mass of 1 at 3; exact
	//           0.135%  2.5%  25%  50%  75%  97.5%  99.865%
	// quantile       3     3    3    3    3      3        3
	// Plot
	//   die: 6 stems
}

// Much of this variable lies within a float64 of the map's pole, so its far quantiles are refused.
func TestDistributionWithACutTailShows(t *testing.T) {
	odds := ppoly.Must(dist.From(distuv.Beta{Alpha: 1, Beta: 0.25})).Map(func(x float64) float64 { return x / (1 - x) })
	if ppoly.Try(func() { odds.InverseSurvival(1e-5) }) == nil {
		t.Error("the tail was not cut")
	}
	if err := display.Plot().Density("", odds).Save(filepath.Join(t.TempDir(), "odds.svg")); err != nil {
		t.Error(err)
	}
}

func TestStemsAreDrawn(t *testing.T) {
	svg := func(d dist.Dist) string {
		path := filepath.Join(t.TempDir(), "stems.svg")
		if err := display.Plot().Density("", d).Save(path); err != nil {
			t.Fatal(err)
		}
		return string(ppoly.Must(os.ReadFile(path)))
	}
	layer := svg(dist.Uniform(0, 8000).Clamp(2000, 7000))
	if !strings.Contains(layer, "P = 0.25") || !strings.Contains(layer, "P = 0.125") {
		t.Error("beside a density, the stems must be labelled")
	}
	two, three := svg(dist.Discrete([]float64{0, 4}, []float64{1, 1})), svg(dist.Discrete([]float64{0, 1, 4}, []float64{2, 1, 1}))
	if strings.Count(three, "<path") <= strings.Count(two, "<path") || strings.Contains(three, "P =") {
		t.Error("alone, each stem must be drawn against the axis")
	}
}
