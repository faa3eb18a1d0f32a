package display_test

import (
	"github.com/piecewisepoly/piecewise/display"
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
