package display

import (
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/ppoly"
	"github.com/piecewisepoly/piecewise/ppoly/galerkin"
)

func hatBasis(cells int) *galerkin.Basis {
	return ppoly.Must(galerkin.BSplines(galerkin.Grid(0, 1, cells), 1, galerkin.Free))
}

func TestBasisIsAFamilyOfCurves(t *testing.T) {
	for cells, want := range map[int]int{3: 4, 79: 80, 50_000: 40} {
		fig := viewOf(hatBasis(cells)).(*Figure)
		series := fig.spec.Series
		if len(series) != want || series[0].F.At(0) < 0.99 || series[want-1].F.At(1) < 0.99 {
			t.Errorf("%d cells: %d curves, want %d from the first to the last", cells, len(series), want)
		}
		if strings.Contains(fig.spec.Title, "40 are shown") != (want <= cells) {
			t.Errorf("%d cells: the title is %q", cells, fig.spec.Title)
		}
	}
}

func TestSparseMatrixIsAPattern(t *testing.T) {
	small := viewOf(hatBasis(3).Mass(ppoly.Box(0, 1))).message()
	if page := small.Data[mimeHTML].(string); !strings.Contains(page, "<img") || !strings.Contains(page, "<table") ||
		!strings.Contains(small.Data[mimeText].(string), "4 × 4, 10 non-zeros") {
		t.Errorf("a small matrix shows as %.200v", small.Data[mimeText])
	}
	for i, row := range viewOf(hatBasis(20_000).Mass(ppoly.Box(0, 1))).(pattern).tiles().Sizes {
		for j, size := range row {
			if (size > 0) != (max(i-j, j-i) <= 1) {
				t.Fatalf("block (%d, %d) of a tridiagonal matrix has size %v", i, j, size)
			}
		}
	}
	for _, empty := range []*galerkin.Matrix{{}, hatBasis(3).Mass(ppoly.Poly{}), hatBasis(3).Batch(nil)} {
		if text := viewOf(empty).message().Data[mimeText].(string); !strings.Contains(text, "0 non-zeros") {
			t.Errorf("an empty matrix shows as %q", text)
		}
	}
}
