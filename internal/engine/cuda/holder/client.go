package holder

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
)

// Client is the driver.Driver and the driver.Keeper of a holder. What it allocates and does not keep is freed when it is
// closed, or its process ends.
type Client struct {
	*wire
	description driver.Description
	pinned      *driver.Pinned
	launched    map[int]bool
	words       []byte
	idle        bool // the last request has waited for all work
	broken      error
}

// Dial connects to the holder at a socket.
func Dial(path string) (*Client, error) {
	s, err := dial(path)
	if err != nil {
		if why, _ := os.ReadFile(path + FailureSuffix); len(why) > 0 {
			err = errors.New(strings.TrimSpace(string(why)))
		}
		return nil, fmt.Errorf("the GPU's holder is not running: %w", err)
	}
	c := &Client{wire: newWire(s), launched: map[int]bool{}}
	reply, err := c.call(describe, nil, version())
	if err == nil {
		d := &c.description
		_, err = fmt.Sscanf(string(reply.payload), descriptionFormat, &d.Name, &d.Memory, &d.Processors, &d.SharedBytes, &d.CacheBytes, &d.DoubleLanes)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

const descriptionFormat = "%q %d %d %d %d %d"

// Close ends the connection.
func (c *Client) Close() { c.socket.close() }

func (c *Client) call(k kind, payload []byte, numbers ...uint64) (reply message, err error) {
	request := message{kind: k, payload: payload}
	defer func() { c.idle = err == nil && (k == wait || k == download) }()
	if copy(request.numbers[:], numbers); c.broken != nil {
		return reply, c.broken
	}
	if err = c.socket.write(c.encoded(request), nil); err == nil && k&queued != 0 {
		return reply, nil
	}
	if err == nil {
		reply, err = c.receive()
	}
	if err != nil {
		c.broken = fault.Cause(fault.Device, "the GPU's holder has ended, and the values on the card are lost; the next cell gets a new one")
		return reply, c.broken
	}
	return reply, reply.err()
}

func (c *Client) number(k kind, payload []byte, numbers ...uint64) (uint64, error) {
	reply, err := c.call(k, payload, numbers...)
	return reply.numbers[0], err
}

func (c *Client) tell(k kind, payload []byte, numbers ...uint64) error {
	_, err := c.call(k, payload, numbers...)
	return err
}

// Describe implements driver.Driver.
func (c *Client) Describe() driver.Description { return c.description }

// Room implements driver.Driver.
func (c *Client) Room() (int64, error) {
	bytes, err := c.number(room, nil)
	return int64(bytes), err
}

// Alloc implements driver.Driver.
func (c *Client) Alloc(bytes int64) (uint64, error) { return c.number(alloc, nil, uint64(bytes)) }

// Free implements driver.Driver.
func (c *Client) Free(address uint64) error { return c.tell(free|queued, nil, address) }

// Pin implements driver.Driver. A client has one such piece of memory.
func (c *Client) Pin() (*driver.Pinned, error) {
	if c.pinned != nil {
		return c.pinned, nil
	}
	address, err := c.number(pin, nil)
	if err == nil {
		c.pinned, err = driver.MapPinned(c.socket.handed)
	}
	if err == nil {
		c.pinned.Address = address
	}
	return c.pinned, err
}

// Upload implements driver.Driver.
func (c *Client) Upload(address uint64, src []byte) error {
	if offset, inside := c.pinned.Offset(src); inside {
		return c.tell(uploadPinned|queued, nil, address, uint64(offset), uint64(len(src)))
	}
	return c.tell(upload|queued, src, address)
}

// Download implements driver.Driver.
func (c *Client) Download(dst []byte, address uint64) error {
	if offset, inside := c.pinned.Offset(dst); inside {
		return c.tell(downloadPinned|queued, nil, address, uint64(offset), uint64(len(dst)))
	}
	reply, err := c.call(download, nil, address, uint64(len(dst)))
	if err == nil {
		copy(dst, reply.payload)
	}
	return err
}

// Copy implements driver.Driver.
func (c *Client) Copy(dst, src uint64, bytes int64) error {
	return c.tell(copyOnCard|queued, nil, dst, src, uint64(bytes))
}

// Load implements driver.Driver.
func (c *Client) Load(k driver.Kernel) (int, error) {
	var shared uint64
	if k.Shared {
		shared = 1
	}
	number, err := c.number(load, texts(k.File, k.Name, k.Source), shared)
	return int(number), err
}

// Launch implements driver.Driver. A kernel's first launch is answered, since the driver may lack memory for its threads' stacks.
func (c *Client) Launch(kernel int, shape driver.Shape, words []uint64) error {
	k := launch
	if c.launched[kernel] {
		k |= queued
	}
	c.words = appendWords(c.words[:0], words)
	err := c.tell(k, c.words, uint64(kernel), uint64(shape.Blocks), uint64(shape.Threads), uint64(shape.SharedBytes))
	if k == launch {
		c.launched[kernel] = err == nil
	}
	return err
}

// Wait implements driver.Driver.
func (c *Client) Wait() error {
	if c.idle {
		c.idle = false // so that a loop of waits learns of the holder's end
		return nil
	}
	return c.tell(wait, nil)
}

// Keep implements driver.Keeper.
func (c *Client) Keep(address uint64) (string, error) {
	reply, err := c.call(keep, nil, address)
	return string(reply.payload), err
}

// Adopt implements driver.Keeper.
func (c *Client) Adopt(token string) error { return c.tell(adopt, texts(token)) }

// Retain has the holder at a socket wait for the device, and let go of all kept memory but that with these tokens.
// It needs no kernels, so it serves any version.
func Retain(path string, tokens []string) error {
	s, err := dial(path)
	if err != nil {
		return err
	}
	c := Client{wire: newWire(s)}
	defer c.Close()
	return c.tell(retain, texts(tokens...))
}
