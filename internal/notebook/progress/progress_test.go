package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

// run takes some of 100 steps on a false clock, and returns what the bar sent.
func run(label string, steps int, each time.Duration) (sent []pipe.Message) {
	var clock time.Time
	bar := newBar(label, 100, func() time.Time { return clock }, func(m pipe.Message) error {
		sent = append(sent, m)
		return nil
	})
	for range steps {
		clock = clock.Add(each)
		bar.Step()
	}
	bar.Close()
	return sent
}

func TestShortWorkIsSilent(t *testing.T) {
	if sent := run("work", 100, time.Millisecond); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestSilentOutsideANotebook(t *testing.T) {
	t.Setenv(pipe.Env, "")
	bar := Start("work", 2)
	bar.Step()
	bar.Close()
	if bar != nil {
		t.Error("there is a bar")
	}
}

func TestLongWorkUpdatesOneDisplay(t *testing.T) {
	sent := run("<b>", 100, 20*time.Millisecond)
	if len(sent) != 9 { // at 0.5 s, 0.7 s … 1.9 s, and at the end
		t.Fatalf("%d updates", len(sent))
	}
	for _, m := range sent {
		if m.DisplayID == "" || m.DisplayID != sent[0].DisplayID || !strings.Contains(m.Data["text/html"].(string), "&lt;b&gt;") {
			t.Errorf("sent %v", m)
		}
	}
	if got := sent[8].Data["text/plain"]; got != "<b>: 100 of 100, 2.0 s" {
		t.Errorf("ends with %q", got)
	}
	stopped := run("work", 30, 20*time.Millisecond)
	if last := stopped[len(stopped)-1]; last.Data["text/plain"] != "work: 30 of 100, 0.6 s, stopped" || last.DisplayID == sent[0].DisplayID {
		t.Errorf("other work ends with %v", last)
	}
}
