package front

import (
	"context"
	"os"
	"time"

	"github.com/piecewisepoly/piecewise/internal/launch/wire"
)

const (
	queueLength = 1 << 14
	// abortWindow lets the cells of a "Run All" arrive, when the first fails faster than they are sent.
	abortWindow = 100 * time.Millisecond
	// batchInterval is how often printed text is sent. A message for each line would overwhelm Jupyter.
	batchInterval = 40 * time.Millisecond
)

// cell is the execute_request that the kernel is working on. The front's lock guards it.
type cell struct {
	request     *wire.Message
	code        string // as the user wrote it
	out         *output
	reply, idle *wire.Message // held back until both have come, so that neither overtakes the output
	done        chan struct{}
	interrupted bool
}

// take reports whether the cell has dealt with a message that the kernel sent about it.
func (c *cell) take(m *wire.Message) bool {
	var content struct {
		State string `json:"execution_state"`
	}
	switch m.Kind {
	case "status":
		m.Read(&content)
	case "execute_input":
		m.Change(wire.Object{"code": c.code})
	}
	switch {
	case m.Kind == "execute_reply" && c.reply == nil:
		c.reply = m
	case content.State == "idle" && c.idle == nil:
		c.idle = m
	default:
		return c.out.take(m)
	}
	if c.reply != nil && c.idle != nil {
		close(c.done)
	}
	return true
}

// runCells gives the kernel one cell at a time, and aborts those that were sent before a cell failed.
func (f *front) runCells(ctx context.Context) {
	var result struct {
		Status string `json:"status"`
		Count  int    `json:"execution_count"` // stays as it was if a reply has none, as with a refused cell
	}
	for {
		var request *wire.Message
		select {
		case request = <-f.queue:
		case <-ctx.Done():
			return
		}
		c := f.run(ctx, request)
		if c == nil {
			return
		}
		options := struct {
			Silent      bool `json:"silent"`
			StopOnError bool `json:"stop_on_error"`
		}{StopOnError: true}
		request.Read(&options)
		result.Status = ""
		c.reply.Read(&result)
		c.reply.Change(wire.Object{"execution_count": result.Count})
		// GoNB calls a cell a success if the interrupt fell in a !command.
		if c.interrupted && result.Status == "ok" {
			result.Status = "error"
			c.reply.Change(f.fail(request, "Interrupted", "the cell was interrupted"))
		}
		toAbort := 0
		if result.Status == "error" && options.StopOnError && !options.Silent {
			// Counted before the client hears of the failure, so that nothing it sends in response is aborted.
			time.Sleep(abortWindow)
			toAbort = len(f.queue)
		}
		f.jupyter.Shell.Send(c.reply)
		f.jupyter.IOPub.Send(c.idle)
		for range toAbort {
			f.jupyter.Answer(f.jupyter.Shell, <-f.queue, func() wire.Object {
				return wire.Object{"status": "aborted", "execution_count": result.Count}
			})
		}
	}
}

// fail shows an error under a cell, and returns the content of the reply.
func (f *front) fail(request *wire.Message, name, text string) wire.Object {
	failure := wire.Object{"ename": name, "evalue": text, "traceback": []string{text}}
	_ = f.jupyter.Publish(request, "error", failure)
	failure["status"] = "error"
	return failure
}

// run passes on all of a cell but its reply and its return to idle. It returns nil if the kernel ends first.
func (f *front) run(ctx context.Context, request *wire.Message) *cell {
	publish := func(kind string, content wire.Object) { _ = f.jupyter.Publish(request, kind, content) }
	var content struct {
		Code string `json:"code"`
	}
	request.Read(&content)
	code, err := guardCommands(content.Code)
	if err != nil {
		publish("status", wire.Object{"execution_state": "busy"})
		c := &cell{}
		c.reply, _ = wire.New(request, "execute_reply", f.fail(request, "CellError", err.Error()))
		c.idle, _ = wire.New(request, "status", wire.Object{"execution_state": "idle"})
		return c
	}
	request.Change(wire.Object{"code": code})
	c := &cell{request: request, code: content.Code, out: &output{publish: publish}, done: make(chan struct{})}
	locked := func(step func()) {
		f.mu.Lock()
		defer f.mu.Unlock()
		step()
	}
	locked(func() { f.running = c })
	defer locked(func() {
		f.running = nil
		_ = os.Remove(f.interruptedFile)
		select {
		case <-f.interrupts: // one that came too late must not hit the next cell
		default:
		}
		c.out.close()
	})
	f.kernel.Shell.Send(request)
	batches := time.NewTicker(batchInterval)
	defer batches.Stop()
	for {
		select {
		case <-batches.C:
			locked(c.out.flush)
		case <-c.done:
			return c
		case <-ctx.Done():
			return nil
		}
	}
}
