//go:build linux

package cuda

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/driver"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/fake"
	"github.com/piecewisepoly/piecewise/internal/engine/cuda/holder"
	"github.com/piecewisepoly/piecewise/internal/mesh"
)

func succeed(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fakeHolder returns the socket of a holder.
func fakeHolder(t *testing.T) string {
	dir, err := os.MkdirTemp("", "card") //nolint:usetesting // a socket's path must be short
	succeed(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	socket := filepath.Join(dir, "s")
	kernel, end := io.Pipe()
	t.Cleanup(func() { _ = end.Close() })
	go func() { _ = holder.Serve(&fake.Card{Dir: dir}, socket, kernel) }()
	for {
		if c, err := holder.Dial(socket); err == nil {
			c.Close()
			return socket
		}
		time.Sleep(time.Millisecond)
	}
}

func dialled(t *testing.T, socket string) *holder.Client {
	c, err := holder.Dial(socket)
	succeed(t, err)
	return c
}

func TestTransfersOfEverySizeArriveWhole(t *testing.T) {
	for _, d := range []driver.Driver{&fake.Card{Dir: t.TempDir()}, dialled(t, fakeHolder(t))} {
		e := New(d)
		for _, bytes := range []int{16, 16 << 10, 64 << 10, 2 << 20, stageBytes, 2 * stageBytes, 3*stageBytes + 64} {
			for n := bytes/8 - 1; n <= bytes/8+1; n++ {
				values, got := make([]float64, n+1), make([]float64, n)
				for i := range values {
					values[i] = float64(i + n)
				}
				rows, err := e.Alloc(n+1, 1)
				succeed(t, errors.Join(err, e.Upload(rows, values), e.Download(got, rows, 1)))
				if !slices.Equal(got, values[1:]) {
					t.Errorf("%T: %d values were altered", d, n)
				}
			}
		}
	}
}

func TestThePoolNeverPassesTheCard(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(dir, "spills"), nil, 0o600))
	e := New(&fake.Card{Dir: dir})
	var held []engine.Rows
	var err error
	for err == nil && len(held) < 9 {
		var rows engine.Rows
		rows, err = e.Alloc(fake.Memory/8/5, 1)
		held = append(held, rows)
	}
	if usage, _ := e.Usage(); !errors.Is(err, fault.OutOfMemory) || usage.Peak > fake.Memory {
		t.Errorf("got %v, with %d bytes reserved", err, usage.Peak)
	}
	runtime.KeepAlive(held)
}

func TestThereIsRoomOnlyForWhatCanBeAllocated(t *testing.T) {
	const free = fake.Memory/2 + driverReserve + 4096
	for _, test := range []struct{ free, bytes int64 }{{0, 0}, {1 << 20, 8}, {free, fake.Memory/2 + 8}} {
		if err := New(crowded{&fake.Card{Dir: t.TempDir()}, test.free}).CheckRoom(test.bytes); !errors.Is(err, fault.OutOfMemory) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
	succeed(t, New(crowded{&fake.Card{Dir: t.TempDir()}, free}).CheckRoom(fake.Memory/2))
}

type crowded struct {
	driver.Driver
	free int64
}

func (c crowded) Room() (int64, error) { return c.free, nil }

func TestATokenServesOnlyItsOwnHolder(t *testing.T) {
	first, second := fakeHolder(t), fakeHolder(t)
	var tokens []string
	for _, socket := range []string{first, second} {
		c := dialled(t, socket)
		address, err := c.Alloc(8)
		succeed(t, err)
		token, err := c.Keep(address)
		succeed(t, err)
		tokens = append(tokens, token)
		c.Close()
	}
	c := dialled(t, first)
	if err := c.Adopt(tokens[1]); !errors.Is(err, fault.Device) {
		t.Errorf("another holder's token gave %v", err)
	}
	succeed(t, c.Adopt(tokens[0]))
	if succeed(t, holder.Retain(first, nil)); dialled(t, first).Adopt(tokens[0]) == nil {
		t.Error("a token outlived its variable")
	}
}

func TestALaterCellFindsTheBreakpointsOnTheCard(t *testing.T) {
	socket := fakeHolder(t)
	m, err := mesh.FromBreaks([]float64{0, 1, 3, 7})
	succeed(t, err)
	for cell, uploads := range []bool{true, false, false, true} {
		if cell == 3 {
			socket = fakeHolder(t)
		}
		client := dialled(t, socket)
		e, got := New(client), make([]float64, 4)
		succeed(t, e.do(func(c *call) { c.breakpoints(&m) }))
		m.List.DeviceCopy.Read(got, 0)
		if usage, _ := e.Usage(); usage.Total > 0 != uploads || !slices.Equal(got, m.Breaks()) {
			t.Errorf("cell %d allocated %d bytes, and has %v on the card", cell, usage.Total, got)
		}
		m.List.BeforeKeeping()
		client.Close()
		succeed(t, holder.Retain(socket, []string{m.List.Kept.Token}))
	}
}
