package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"strconv"
	"time"

	"github.com/go-zeromq/zmq4"
)

const (
	subscriberPatience = 2 * time.Second
	// closeLinger lets the last broadcasts leave: zmq4 discards its queue on closing.
	closeLinger = 50 * time.Millisecond
)

// connection is the content of a connection file.
type connection struct {
	Transport string `json:"transport"`
	IP        string `json:"ip"`
	Key       string `json:"key"`
	Scheme    string `json:"signature_scheme"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	IOPub     int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

func readConnection(path string) (connection, error) {
	var c connection
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	switch {
	case c.Transport != "tcp" && c.Transport != "ipc":
		return c, fmt.Errorf("%s: transport %q is neither tcp nor ipc", path, c.Transport)
	case c.Key != "" && c.Scheme != "hmac-sha256":
		return c, fmt.Errorf("%s: signature scheme %q is not hmac-sha256", path, c.Scheme)
	case c.IP == "" || min(c.Shell, c.Control, c.Stdin, c.IOPub, c.Heartbeat) <= 0:
		return c, fmt.Errorf("%s: the address or one of the five ports is missing", path)
	}
	return c, nil
}

func (c connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.IP, port)
	}
	return "tcp://" + net.JoinHostPort(c.IP, strconv.Itoa(port))
}

// sockets are a kernel's five channels. Stdin is bound for clients to connect to, and never used.
type sockets struct {
	shell, control, stdin, heartbeat, iopub zmq4.Socket
	codec                                   *codec
}

func listen(c connection) (*sockets, error) {
	// The sockets outlive the server's context, so that a cell cut short still gets its reply.
	ctx := context.Background()
	s := &sockets{
		shell: zmq4.NewRouter(ctx), control: zmq4.NewRouter(ctx), stdin: zmq4.NewRouter(ctx),
		heartbeat: zmq4.NewRouter(ctx), iopub: zmq4.NewPub(ctx), codec: newCodec(c.Key),
	}
	ports := []int{c.IOPub, c.Heartbeat, c.Stdin, c.Control, c.Shell}
	for i, socket := range s.all() {
		if err := socket.Listen(c.endpoint(ports[i])); err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *sockets) all() []zmq4.Socket {
	return []zmq4.Socket{s.iopub, s.heartbeat, s.stdin, s.control, s.shell}
}

func (s *sockets) close() {
	time.Sleep(closeLinger)
	for _, socket := range s.all() {
		_ = socket.Close() // fails only for peers that have left
	}
}

func (s *sockets) echoHeartbeats() {
	for {
		ping, err := s.heartbeat.Recv()
		if err != nil {
			return
		}
		_ = s.heartbeat.Send(ping) // a client that has left needs no answer
	}
}

// receive passes each authentic message to handle, until the socket closes.
func (s *sockets) receive(socket zmq4.Socket, handle func(*request)) {
	for {
		msg, err := socket.Recv()
		if err != nil {
			return
		}
		req, err := s.codec.decode(msg.Frames)
		if err != nil {
			log.Printf("standby kernel: dropped a message: %v", err)
			continue
		}
		handle(req)
	}
}

// awaitSubscriber gives a client's iopub connection time to catch up with its shell connection.
// Whatever is published before then is lost.
func (s *sockets) awaitSubscriber(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, subscriberPatience)
	defer cancel()
	for len(s.iopub.(zmq4.Topics).Topics()) == 0 && ctx.Err() == nil {
		time.Sleep(5 * time.Millisecond)
	}
}

func (s *sockets) send(socket zmq4.Socket, route [][]byte, parent *request, kind string, content object) error {
	frames, err := s.codec.encode(route, parent, kind, content)
	if err == nil {
		err = socket.SendMulti(zmq4.NewMsgFrom(frames...))
	}
	if err != nil {
		log.Printf("standby kernel: sending %s: %v", kind, err)
	}
	return err
}

func (s *sockets) publish(parent *request, kind string, content object) error {
	return s.send(s.iopub, [][]byte{[]byte(kind)}, parent, kind, content)
}
