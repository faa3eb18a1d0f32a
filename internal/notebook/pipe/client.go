package pipe

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// ErrShared reports that gonbui is linked in. The kernel decodes one gob stream, so only one of the two may write.
var ErrShared = errors.New("gonbui owns the pipe to the notebook")

var process = client{limit: 30 * time.Second}

// InNotebook reports whether a kernel started this process.
func InNotebook() bool { return os.Getenv(Env) != "" }

// Send returns once the kernel has published m, so that the process may end at once. It is safe for concurrent use.
// A failure leaves the stream in an unknown state, so later calls repeat its error.
func Send(m Message) error { return process.send(m) }

// Relay makes Send hand its messages to another client of the same pipe, whose message type T is gob-compatible
// with Message. flush must return once the kernel has published what send was given.
func Relay[T any](send func(*T), flush func()) { process.use(relay(send, flush)) }

func relay[T any](send func(*T), flush func()) func(Message) error {
	return func(m Message) error {
		gob.Register(map[string]any{})
		var (
			wire      bytes.Buffer
			converted T
		)
		if err := gob.NewEncoder(&wire).Encode(m); err != nil {
			return err
		}
		if err := gob.NewDecoder(&wire).Decode(&converted); err != nil {
			return err
		}
		send(&converted)
		flush()
		return nil
	}
}

type client struct {
	limit time.Duration

	mu      sync.Mutex
	deliver func(Message) error
	err     error
}

func (c *client) use(deliver func(Message) error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.deliver, c.err = deliver, nil
}

func (c *client) send(m Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	if c.deliver == nil {
		c.deliver = new(stream).deliver
	}
	// Opening a named pipe blocks and takes no deadline, so it runs in a goroutine and the timeout is applied here.
	done := make(chan error, 1)
	go func(deliver func(Message) error) { done <- deliver(m) }(c.deliver)
	select {
	case c.err = <-done:
	case <-time.After(c.limit):
		c.err = fmt.Errorf("the kernel did not answer within %v", c.limit)
	}
	return c.err
}

// stream is the pair of named pipes. They stay open until the process ends, since the kernel opens them only once.
type stream struct {
	out   *gob.Encoder
	back  *gob.Decoder
	syncs int
}

func (s *stream) open() error {
	if !tryRegister() {
		return ErrShared
	}
	out, err := os.OpenFile(os.Getenv(Env), os.O_WRONLY, 0)
	if err != nil {
		return fmt.Errorf("$%s: %w", Env, err)
	}
	back, err := os.Open(os.Getenv(BackEnv))
	if err != nil {
		out.Close()
		return fmt.Errorf("$%s: %w", BackEnv, err)
	}
	s.out, s.back = gob.NewEncoder(out), gob.NewDecoder(back)
	return nil
}

func tryRegister() (ok bool) {
	defer func() { ok = recover() == nil }()
	Register()
	return true
}

func (s *stream) deliver(m Message) error {
	if s.out == nil {
		if err := s.open(); err != nil {
			return err
		}
	}
	s.syncs++
	request := Message{Data: map[string]any{CommMIME: CommValue{Address: SyncAddress, Value: s.syncs}}}
	for _, m := range []Message{m, request} {
		if err := s.out.Encode(m); err != nil {
			return fmt.Errorf("writing to the kernel: %w", err)
		}
	}
	for {
		var reply CommValue
		if err := s.back.Decode(&reply); err != nil {
			return fmt.Errorf("waiting for the kernel: %w", err)
		}
		if id, ok := reply.Value.(int); ok && id == s.syncs && reply.Address == SyncAckAddress {
			return nil
		}
	}
}
