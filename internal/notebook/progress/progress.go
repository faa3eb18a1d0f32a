// Package progress shows how far long work has come, in one notebook display that updates in place.
package progress

import (
	"crypto/rand"
	"fmt"
	"html"
	"time"

	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

const (
	quiet    = 500 * time.Millisecond // work that ends sooner shows nothing
	interval = 200 * time.Millisecond // between updates
)

// Bar reports on one piece of work, from one goroutine. A nil *Bar is silent.
type Bar struct {
	label       string
	done, total int
	id          string // set once the bar has been shown
	start, due  time.Time
	now         func() time.Time
	send        func(pipe.Message) error
}

// Start returns a bar for work of so many steps. It is silent outside a notebook.
func Start(label string, total int) *Bar {
	if !pipe.InNotebook() {
		return nil
	}
	return newBar(label, total, time.Now, pipe.Send)
}

func newBar(label string, total int, now func() time.Time, send func(pipe.Message) error) *Bar {
	start := now()
	return &Bar{label: label, total: total, start: start, due: start.Add(quiet), now: now, send: send}
}

// Step records that one more step is done.
func (b *Bar) Step() {
	if b == nil {
		return
	}
	if b.done++; b.done < b.total && !b.now().Before(b.due) {
		b.show("")
	}
}

// Close brings a bar that has been shown up to date, and says so if the work stopped short.
func (b *Bar) Close() {
	switch {
	case b == nil || b.id == "":
	case b.done < b.total:
		b.show(", stopped")
	default:
		b.show("")
	}
}

func (b *Bar) show(remark string) {
	if b.id == "" {
		b.id = "ppoly-progress-" + rand.Text() // each cell is a new process, so a counter would repeat
	}
	text := fmt.Sprintf("%s: %d of %d, %.1f s%s", b.label, b.done, b.total, b.now().Sub(b.start).Seconds(), remark)
	markup := fmt.Sprintf(`<div><progress value="%d" max="%d"></progress> %s</div>`, b.done, b.total, html.EscapeString(text))
	// The work matters more than its bar, and display.Show reports a broken pipe.
	_ = b.send(pipe.Message{Data: map[string]any{"text/plain": text, "text/html": markup}, DisplayID: b.id})
	b.due = b.now().Add(interval)
}
