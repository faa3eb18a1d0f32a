// Package jupyter is the kernel's side of Jupyter's messaging protocol, apart from any language.
package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	queueLength = 1 << 14
	// abortWindow lets the cells of a "Run All" arrive, when the first fails faster than they are sent.
	abortWindow = 100 * time.Millisecond
)

// Kernel is what the protocol needs of a language.
type Kernel struct {
	Banner string
	// Execute runs one cell, never two at once. An interrupt or a shutdown ends ctx.
	Execute func(ctx context.Context, count int, code string, out *Output) error
}

// Error is a failure of a cell under a name of its own. The first line of Text is its summary.
type Error struct{ Name, Text string }

func (e *Error) Error() string { return e.Text }

type server struct {
	*sockets
	kernel   Kernel
	shutdown context.CancelFunc

	// These belong to the loop in Serve.
	queue   chan *request
	toAbort int // how many of the queued requests were sent before a cell failed
	count   int
	display map[string]bool // the display ids that have been shown

	mu         sync.Mutex
	cancelCell context.CancelFunc
}

// Serve answers the clients of a connection file until one asks for a shutdown or ctx ends.
// SIGINT interrupts the running cell, as an interrupt_request does.
func Serve(ctx context.Context, connectionFile string, kernel Kernel) error {
	conn, err := readConnection(connectionFile)
	if err != nil {
		return err
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)
	socks, err := listen(conn)
	if err != nil {
		return err
	}
	defer socks.close()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{
		sockets: socks, kernel: kernel, shutdown: cancel, cancelCell: func() {},
		queue: make(chan *request, queueLength), display: map[string]bool{},
	}
	go s.echoHeartbeats()
	go s.receive(s.control, func(req *request) { s.handle(s.control, req) })
	go s.receive(s.shell, func(req *request) { s.queue <- req })
	go func() {
		for {
			select {
			case <-signals:
				s.interrupt()
			case <-ctx.Done():
				return
			}
		}
	}()
	for ctx.Err() == nil {
		select {
		case req := <-s.queue:
			s.handleShell(ctx, req)
		case <-ctx.Done():
		}
	}
	return nil
}

func (s *server) interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelCell()
}

func (s *server) handleShell(ctx context.Context, req *request) {
	aborted := s.toAbort > 0
	s.toAbort = max(0, s.toAbort-1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	s.cancelCell = cancel
	s.mu.Unlock()

	s.awaitSubscriber(ctx)
	switch {
	case req.kind != "execute_request":
		s.handle(s.shell, req)
	case aborted:
		s.answer(s.shell, req, func() object { return object{"status": "aborted", "execution_count": s.count} })
	default:
		s.answer(s.shell, req, func() object { return s.execute(ctx, req) })
	}
}

// answer brackets work between the busy and idle states, and sends its result, if any, as the reply.
func (s *server) answer(socket zmq4.Socket, req *request, work func() object) {
	_ = s.publish(req, "status", object{"execution_state": "busy"})
	if reply := work(); reply != nil {
		_ = s.send(socket, req.route, req, strings.TrimSuffix(req.kind, "_request")+"_reply", reply)
	}
	_ = s.publish(req, "status", object{"execution_state": "idle"})
}

// handle answers anything but a cell.
func (s *server) handle(socket zmq4.Socket, req *request) {
	s.answer(socket, req, func() object { return s.replyTo(req) })
	if req.kind == "shutdown_request" {
		s.shutdown()
	}
}

func (s *server) replyTo(req *request) object {
	var content struct {
		Restart bool   `json:"restart"`
		Cursor  int    `json:"cursor_pos"`
		Comm    string `json:"comm_id"`
	}
	_ = json.Unmarshal(req.content, &content) // zero values make a valid reply to a malformed request
	switch req.kind {
	case "kernel_info_request":
		return object{
			"status": "ok", "protocol_version": protocolVersion, "banner": s.kernel.Banner,
			"implementation": "ppoly-standby", "implementation_version": "1", "help_links": []any{}, "debugger": false,
			"language_info": object{"name": "go", "version": runtime.Version(), "mimetype": "text/x-go", "file_extension": ".go"},
		}
	case "interrupt_request":
		s.interrupt()
		return object{"status": "ok"}
	case "shutdown_request":
		return object{"status": "ok", "restart": content.Restart}
	case "complete_request":
		return object{"status": "ok", "matches": []any{}, "cursor_start": content.Cursor, "cursor_end": content.Cursor, "metadata": object{}}
	case "inspect_request":
		return object{"status": "ok", "found": false, "data": object{}, "metadata": object{}}
	case "is_complete_request":
		return object{"status": "unknown"}
	case "history_request":
		return object{"status": "ok", "history": []any{}}
	case "comm_info_request":
		return object{"status": "ok", "comms": object{}}
	case "comm_open":
		_ = s.publish(req, "comm_close", object{"comm_id": content.Comm, "data": object{}})
	}
	if !strings.HasSuffix(req.kind, "_request") {
		return nil
	}
	reply := describe(&Error{"Unsupported", "the standby kernel has no " + req.kind + " on this channel"})
	reply["status"] = "error"
	return reply
}

func (s *server) execute(ctx context.Context, req *request) object {
	content := struct {
		Code         string `json:"code"`
		Silent       bool   `json:"silent"`
		StoreHistory bool   `json:"store_history"`
		StopOnError  bool   `json:"stop_on_error"`
	}{StoreHistory: true, StopOnError: true}
	err := json.Unmarshal(req.content, &content)
	publish := func(kind string, body object) error {
		if content.Silent {
			return nil
		}
		return s.publish(req, kind, body)
	}
	if err == nil {
		if content.StoreHistory && !content.Silent {
			s.count++
		}
		_ = publish("execute_input", object{"code": content.Code, "execution_count": s.count})
		out := newOutput(publish, s.display)
		err = s.kernel.Execute(ctx, s.count, content.Code, out)
		out.close()
	}
	if ctx.Err() != nil {
		err = &Error{"Interrupted", "the cell was interrupted"}
	}
	if err == nil {
		return object{"status": "ok", "execution_count": s.count, "user_expressions": object{}, "payload": []any{}}
	}
	if content.StopOnError && !content.Silent {
		// Counted before the client hears of the failure, so that nothing it sends in response is aborted.
		time.Sleep(abortWindow)
		s.toAbort = len(s.queue)
	}
	reply := describe(err)
	_ = publish("error", reply)
	reply["status"], reply["execution_count"] = "error", s.count
	return reply
}

func describe(err error) object {
	name := "Error"
	if named, ok := errors.AsType[*Error](err); ok {
		name = named.Name
	}
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	return object{"ename": name, "evalue": lines[0], "traceback": lines}
}
