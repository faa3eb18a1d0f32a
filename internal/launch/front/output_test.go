package front

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/piecewisepoly/piecewise/internal/launch/wire"
)

// recorded returns an output, and the text that it publishes by stream.
func recorded() (*output, map[any]string) {
	text := map[any]string{}
	return &output{publish: func(_ string, content wire.Object) { text[content["name"]] += content["text"].(string) }}, text
}

func TestEveryByteIsShownOrCounted(t *testing.T) {
	for _, piece := range []string{"y\n", "a longer line of text, which meets the limit on bytes before that on lines\n", "€"} {
		fits := min(maxTextBytes/len(piece), maxLines)
		if piece == "€" {
			fits = maxTextBytes / len(piece)
		}
		for _, count := range []int{fits, fits + 1, 2 * fits} {
			o, text := recorded()
			for left := count; left > 0; left -= 7001 {
				o.print(0, strings.Repeat(piece, min(left, 7001)))
			}
			o.close()
			var lost int
			for line := range strings.Lines(text["stderr"]) {
				_, _ = fmt.Sscanf(line, "ppoly: %d bytes", &lost)
			}
			shown := text["stdout"]
			if len(shown)+lost != count*len(piece) || len(shown) > fits*len(piece)+tailBytes+len(piece) || !utf8.ValidString(shown) {
				t.Errorf("%d times %q: %d bytes shown and %d counted", count, piece, len(shown), lost)
			}
			if (text["stderr"] == "") != (count == fits) {
				t.Errorf("%d times %q: the notice is %q", count, piece, text["stderr"])
			}
		}
	}
}

func TestDisplaysAreLimitedButUpdatesAreNot(t *testing.T) {
	o, text := recorded()
	passed := map[string]int{}
	for range maxDisplays + 5 {
		for _, kind := range []string{"display_data", "update_display_data"} {
			if !o.take(&wire.Message{Kind: kind}) {
				passed[kind]++
			}
		}
	}
	o.close()
	if passed["display_data"] != maxDisplays || passed["update_display_data"] != maxDisplays+5 || !strings.Contains(text["stderr"], "5 displays") {
		t.Errorf("passed %v, and said %q", passed, text)
	}
}
