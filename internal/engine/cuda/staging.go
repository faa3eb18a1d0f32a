package cuda

import (
	"github.com/piecewisepoly/piecewise/internal/base/parallel"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
	"github.com/piecewisepoly/piecewise/internal/engine/pool"
)

// stageBytes is the size of each of the two pinned buffers.
const stageBytes = driver.PinnedBytes / 2

// staging moves large arrays through two pinned buffers: every core copies one while the bus carries the other.
// The driver would do the same with one core, at a fraction of the bus's speed.
type staging struct {
	driver driver.Driver
	least  int // the smallest transfer that goes through them
	pinned *driver.Pinned
}

func stagingFor(d driver.Driver) staging {
	if _, elsewhere := d.(driver.Keeper); elsewhere { // the rest goes through a socket, and the buffers are pinned already
		return staging{driver: d, least: 16 << 10}
	}
	return staging{driver: d, least: 2 << 20}
}

// stage returns the pinned buffer for the piece of host that starts at a byte, and that piece.
func (s *staging) stage(host []byte, at int) (pinned, piece []byte) {
	piece = host[at:min(at+stageBytes, len(host))]
	return s.pinned.Bytes[at/stageBytes%2*stageBytes:][:len(piece)], piece
}

func (s *staging) prepare() (err error) {
	if s.pinned == nil {
		s.pinned, err = s.driver.Pin()
	}
	return err
}

func (s *staging) upload(dst uint64, src []byte) error {
	if len(src) < max(s.least, 64<<10) { // the driver queues a smaller one without waiting
		return s.driver.Upload(dst, src)
	}
	err := s.prepare()
	for at := 0; at < len(src) && err == nil; at += stageBytes {
		pinned, piece := s.stage(src, at)
		if copyOnEveryCore(pinned, piece); at > 0 {
			err = s.driver.Wait() // the other buffer is then free for the next piece
		}
		if err == nil {
			err = s.driver.Upload(dst+uint64(at), pinned)
		}
	}
	if err != nil {
		return err
	}
	return s.driver.Wait()
}

func (s *staging) download(dst []byte, src uint64) error {
	if len(dst) < s.least {
		return s.driver.Download(dst, src)
	}
	return s.receive(dst, func(pinned []byte, at int) error { return s.driver.Download(pinned, src+uint64(at)) })
}

// isDirect reports whether kernels should write a result of this size straight into the buffers, through receive.
func (s *staging) isDirect(bytes int) bool {
	return bytes >= 2<<20 && s.prepare() == nil && s.pinned.Address != 0
}

// blockOf returns a part of the buffers as kernels see it.
func (s *staging) blockOf(pinned []byte) *pool.Block {
	offset, _ := s.pinned.Offset(pinned)
	return &pool.Block{Address: s.pinned.Address + uint64(offset)}
}

// receive fills dst piece by piece. queue starts the work that puts the piece from a byte on in pinned memory.
func (s *staging) receive(dst []byte, queue func(pinned []byte, at int) error) error {
	err := s.prepare()
	for at := 0; at < len(dst)+stageBytes && err == nil; at += stageBytes {
		if at < len(dst) {
			pinned, _ := s.stage(dst, at)
			err = queue(pinned, at)
		}
		if at > 0 {
			pinned, piece := s.stage(dst, at-stageBytes)
			copyOnEveryCore(piece, pinned)
		}
		if err == nil && at < len(dst) {
			err = s.driver.Wait()
		}
	}
	return err
}

func copyOnEveryCore(dst, src []byte) {
	parallel.For(len(src), 1<<17, func(from, to int) { copy(dst[from:to], src[from:to]) })
}
