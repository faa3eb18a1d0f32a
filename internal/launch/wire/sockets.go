package wire

import (
	"context"
	"crypto/rand"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	subscriberPatience = 2 * time.Second
	pollInterval       = 5 * time.Millisecond
	// closeLinger lets the last broadcasts leave: zmq4 discards its queue on closing.
	closeLinger = 50 * time.Millisecond
)

// A Channel is one socket, which signs what it sends and checks what it receives. It is safe for concurrent use.
type Channel struct {
	socket  zmq4.Socket
	codec   *codec
	sending sync.Mutex
}

// Send logs a failure, since the peer that could be told of it has left.
func (c *Channel) Send(m *Message) {
	c.sending.Lock()
	defer c.sending.Unlock()
	if err := c.socket.SendMulti(zmq4.NewMsgFrom(c.codec.encode(m)...)); err != nil {
		log.Printf("kernel: sending %s: %v", m.Kind, err)
	}
}

// Reply answers a request.
func (c *Channel) Reply(request *Message, content Object) {
	reply, err := New(request, strings.TrimSuffix(request.Kind, "_request")+"_reply", content)
	if err != nil {
		log.Printf("kernel: answering %s: %v", request.Kind, err)
		return
	}
	c.Send(reply)
}

// Receive passes each authentic message to handle, until the socket closes.
func (c *Channel) Receive(handle func(*Message)) {
	for {
		frames, err := c.socket.Recv()
		if err != nil {
			return
		}
		m, err := c.codec.decode(frames.Frames)
		if err != nil {
			log.Printf("kernel: dropped a message: %v", err)
			continue
		}
		handle(m)
	}
}

// Sockets are one side of a connection: the kernel's from [Listen], or a client's from [Dial].
type Sockets struct {
	Shell, Control, Stdin, IOPub *Channel
	all                          []zmq4.Socket
}

// open makes the four channels of messages, and attaches each to its endpoint.
func open(c Connection, newSocket, newIOPub func() zmq4.Socket, attach func(zmq4.Socket, string) error) (*Sockets, error) {
	s, codec := &Sockets{}, newCodec(c.Key)
	var err error
	channel := func(socket zmq4.Socket, port int) *Channel {
		if s.all = append(s.all, socket); err == nil {
			err = attach(socket, c.endpoint(port))
		}
		return &Channel{socket: socket, codec: codec}
	}
	s.IOPub, s.Stdin = channel(newIOPub(), c.IOPub), channel(newSocket(), c.Stdin)
	s.Control, s.Shell = channel(newSocket(), c.Control), channel(newSocket(), c.Shell)
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Listen opens a kernel's sockets, and answers heartbeats until they are closed.
func Listen(c Connection) (*Sockets, error) {
	// The sockets outlive the server's context, so that a cell cut short still gets its reply.
	ctx := context.Background()
	s, err := open(c, func() zmq4.Socket { return zmq4.NewRouter(ctx) }, func() zmq4.Socket { return zmq4.NewPub(ctx) }, zmq4.Socket.Listen)
	if err != nil {
		return nil, err
	}
	heart := zmq4.NewRouter(ctx)
	s.all = append(s.all, heart)
	if err := heart.Listen(c.endpoint(c.Heartbeat)); err != nil {
		s.Close()
		return nil, err
	}
	go func() {
		for ping, err := heart.Recv(); err == nil; ping, err = heart.Recv() {
			_ = heart.Send(ping) // a client that has left needs no answer
		}
	}()
	return s, nil
}

// Dial connects to a kernel. It waits for the kernel to listen, until ctx ends.
func Dial(ctx context.Context, c Connection) (*Sockets, error) {
	// A kernel asks for input on the stdin socket that has the identity of the shell socket.
	options := []zmq4.Option{zmq4.WithID([]byte(rand.Text())), zmq4.WithDialerRetry(pollInterval), zmq4.WithDialerMaxRetries(-1)}
	s, err := open(c, func() zmq4.Socket { return zmq4.NewDealer(ctx, options...) }, func() zmq4.Socket { return zmq4.NewSub(ctx, options...) }, zmq4.Socket.Dial)
	if err != nil {
		return nil, err
	}
	return s, s.IOPub.socket.SetOption(zmq4.OptionSubscribe, "")
}

// Close closes every socket.
func (s *Sockets) Close() {
	time.Sleep(closeLinger)
	for _, socket := range s.all {
		_ = socket.Close() // fails only for peers that have left
	}
}

// AwaitSubscriber gives a client's iopub connection time to catch up with its shell connection.
// Whatever a kernel publishes before then is lost.
func (s *Sockets) AwaitSubscriber(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, subscriberPatience)
	defer cancel()
	for len(s.IOPub.socket.(zmq4.Topics).Topics()) == 0 && ctx.Err() == nil {
		time.Sleep(pollInterval)
	}
}

// Publish broadcasts a message that a request gave rise to.
func (s *Sockets) Publish(request *Message, kind string, content Object) error {
	m, err := New(request, kind, content)
	if err == nil {
		m.Route = [][]byte{[]byte(kind)}
		s.IOPub.Send(m)
	}
	return err
}

// Answer brackets work between the busy and idle states, and sends its result, if any, as the reply.
func (s *Sockets) Answer(channel *Channel, request *Message, work func() Object) {
	_ = s.Publish(request, "status", Object{"execution_state": "busy"})
	if reply := work(); reply != nil {
		channel.Reply(request, reply)
	}
	_ = s.Publish(request, "status", Object{"execution_state": "idle"})
}
