package option_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/option"
)

type size option.Of[int]

func sized(name string, n int) option.Of[int] {
	return option.New(name, func(_ string, s *int) { *s = n })
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		opts    []size
		want    int
		refusal string
	}{
		{[]size{{}, size(sized("A", 1)), {}}, 1, ""},
		{[]size{size(sized("A", 1)), size(sized("A", 2))}, 2, ""},
		{[]size{size(sized("A", 1).Only("Fit", "Smooth"))}, 1, ""},
		{[]size{size(sized("A", 1).Only("Cubic", "Smooth"))}, 0, "Fit: invalid argument: the option A applies only to Cubic and Smooth"},
		{[]size{size(sized("A", 1).Deciding("n")), size(sized("B", 2).Deciding("m"))}, 2, ""},
		{[]size{size(sized("A", 1).Deciding("n")), size(sized("B", 2).Deciding("n"))}, 0, "the options A and B both decide n"},
	} {
		got, err := fault.Try("Fit", func() (s int) {
			option.Apply("Fit", &s, c.opts)
			return s
		})
		if got != c.want || (err != nil) != (c.refusal != "") || err != nil && (!errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("got %d, %v; want %d, %q", got, err, c.want, c.refusal)
		}
	}
}
