package holder

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
)

// Ready is the line that a holder prints once it listens.
const Ready = "the GPU's holder is ready"

// A block is freed once it is neither kept nor used. Nothing is held in reserve, so an idle notebook has only its values.
type block struct {
	token string // or "" if it is not kept
	users int    // sessions
}

type server struct {
	mu      sync.Mutex // guards the rest, and orders the calls to the driver
	driver  driver.Driver
	blocks  map[uint64]*block
	kept    map[string]uint64
	spare   []*driver.Pinned
	faulted chan error
}

// Main is the whole of a holder's process. Its standard input ends with the kernel.
func Main(d driver.Driver, path string) error {
	signal.Ignore(os.Interrupt) // that is for the cell
	return Serve(d, path, os.Stdin)
}

// Serve serves a driver at a socket until a reader ends, or the device faults.
func Serve(d driver.Driver, path string, lifeline io.Reader) error {
	listener, err := listen(path)
	if err != nil {
		return err
	}
	s := &server{driver: d, blocks: map[uint64]*block{}, kept: map[string]uint64{}, faulted: make(chan error, 1)}
	ended := make(chan error, 2)
	go func() {
		_, err := io.Copy(io.Discard, lifeline)
		ended <- err
	}()
	go func() {
		for {
			connection, err := listener.accept()
			if err != nil {
				ended <- err
				return
			}
			go (&session{server: s, wire: newWire(connection), uses: map[uint64]bool{}}).serve()
		}
	}()
	fmt.Println(Ready)
	select {
	case err = <-ended:
	case err = <-s.faulted:
	}
	return err
}

// A session serves one process.
type session struct {
	*server
	*wire
	uses    map[uint64]bool
	pinned  *driver.Pinned
	failure error // of a queued request, after which the session's memory holds the wrong values
	waited  bool  // since the last request that could queue work
	words   []uint64
	bytes   []byte
}

func (s *session) serve() {
	defer s.end()
	for {
		request, err := s.receive()
		if err != nil {
			return
		}
		reply, faulted := s.answer(&request)
		if request.kind&queued == 0 {
			var handed *os.File
			if request.kind == pin && s.pinned != nil {
				handed = s.pinned.File
			}
			if err = s.socket.write(s.encoded(reply), handed); faulted != nil {
				s.stop(faulted)
			}
		}
		if err != nil {
			return
		}
	}
}

func (s *server) stop(cause error) {
	select {
	case s.faulted <- cause:
	default:
	}
}

// answer also returns the device's fault, if it has one. That spoils the context for good, and only a new process gets another.
func (s *session) answer(request *message) (reply message, faulted error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply.kind = done
	err := s.failure
	if err == nil {
		err = s.do(request, &reply)
	}
	if err == nil {
		return reply, nil
	}
	if request.kind&queued != 0 && s.failure == nil {
		s.failure = fault.Cause(fault.Device, "an earlier call failed: %s", replyOf(err).payload)
	}
	return replyOf(err), s.driver.Wait()
}

func (s *session) do(request, reply *message) (err error) {
	d, n, k := s.driver, request.numbers, request.kind&^queued
	s.waited = s.waited && k == keep
	switch k {
	case describe:
		if n[0] != version() {
			return errors.New("the library has changed since the GPU's holder started; restart the kernel")
		}
		about := d.Describe()
		reply.payload = fmt.Appendf(nil, descriptionFormat, about.Name, about.Memory, about.Processors, about.SharedBytes, about.CacheBytes, about.DoubleLanes)
	case room:
		bytes, err := d.Room()
		reply.numbers[0] = uint64(bytes)
		return err
	case alloc:
		if reply.numbers[0], err = d.Alloc(int64(n[0])); err == nil {
			s.blocks[reply.numbers[0]] = new(block)
			s.use(reply.numbers[0])
		}
	case free:
		return s.leave(n[0])
	case pin:
		if err = s.pin(); err == nil {
			reply.numbers[0] = s.pinned.Address
		}
	case upload:
		return d.Upload(n[0], request.payload)
	case download:
		s.bytes = append(s.bytes[:0], make([]byte, min(n[1], maxPayload))...)
		reply.payload = s.bytes
		return d.Download(s.bytes, n[0])
	case uploadPinned:
		return d.Upload(n[0], s.pinned.Bytes[n[1]:][:n[2]])
	case downloadPinned:
		return d.Download(s.pinned.Bytes[n[1]:][:n[2]], n[0])
	case copyOnCard:
		return d.Copy(n[0], n[1], int64(n[2]))
	case load:
		parts := request.texts()
		number, err := d.Load(driver.Kernel{File: parts[0], Name: parts[1], Source: parts[2], Shared: n[0] == 1})
		reply.numbers[0] = uint64(number)
		return err
	case launch:
		s.words = append(s.words[:0], make([]uint64, len(request.payload)/8)...)
		readWords(s.words, request.payload)
		return d.Launch(int(n[0]), driver.Shape{Blocks: int(n[1]), Threads: int(n[2]), SharedBytes: int(n[3])}, s.words)
	case wait:
		return d.Wait()
	case keep:
		token, err := s.keep(n[0])
		reply.payload = texts(token)
		return err
	case adopt:
		address, found := s.kept[string(request.payload)]
		if !found {
			return errors.New("the value was on the GPU, and has been lost with its holder")
		}
		s.use(address)
	case retain:
		return s.retain(request.texts())
	default:
		return fmt.Errorf("there is no request %d", k)
	}
	return err
}

func (s *session) use(address uint64) {
	if !s.uses[address] {
		s.uses[address] = true
		s.blocks[address].users++
	}
}

func (s *session) leave(address uint64) error {
	if !s.uses[address] {
		return nil
	}
	delete(s.uses, address)
	s.blocks[address].users--
	return s.freeIfSpare(address)
}

func (s *server) freeIfSpare(address uint64) error {
	if b := s.blocks[address]; b.users > 0 || b.token != "" {
		return nil
	}
	delete(s.blocks, address)
	return s.driver.Free(address)
}

// pin lends memory that an earlier session has used, if there is some: pinning takes longer than a small cell's work.
func (s *session) pin() (err error) {
	switch last := len(s.spare) - 1; {
	case s.pinned != nil:
	case last >= 0:
		s.pinned, s.spare = s.spare[last], s.spare[:last]
	default:
		s.pinned, err = s.driver.Pin()
	}
	return err
}

func (s *session) keep(address uint64) (string, error) {
	if !s.uses[address] {
		return "", errors.New("the memory to keep is not this process's")
	}
	if !s.waited { // work that faults must not leave a value
		if err := s.driver.Wait(); err != nil {
			return "", err
		}
		s.waited = true
	}
	b := s.blocks[address]
	if b.token == "" {
		b.token = rand.Text() // no later holder has it, whatever lies at the address then
		s.kept[b.token] = address
	}
	return b.token, nil
}

func (s *server) retain(tokens []string) error {
	wanted, err := map[string]bool{}, s.driver.Wait()
	for _, token := range tokens {
		wanted[token] = true
	}
	for token, address := range s.kept {
		if !wanted[token] {
			delete(s.kept, token)
			s.blocks[address].token = ""
			err = cmp.Or(err, s.freeIfSpare(address))
		}
	}
	return err
}

// end frees what the process held, however it has ended.
func (s *session) end() {
	s.socket.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.driver.Wait() // a transfer may still be using the pinned memory
	for address := range s.uses {
		err = cmp.Or(err, s.leave(address))
	}
	if s.pinned != nil {
		s.spare = append(s.spare, s.pinned)
	}
	if err != nil {
		s.stop(err)
	}
}
