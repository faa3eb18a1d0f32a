//go:build unix

package pipe

import (
	"bytes"
	"encoding/gob"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// foreignMessage has the shape of GoNB's DisplayData, whose keys are of a type of their own.
type (
	foreignMIME    string
	foreignMessage struct {
		Data      map[foreignMIME]any
		Metadata  map[string]any
		DisplayID string
	}
)

func makePipes(t *testing.T) {
	t.Helper()
	for _, name := range []string{Env, BackEnv} {
		path := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(path, 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv(name, path)
	}
}

// startKernel publishes displays to the returned channel, and lets answer reply to each sync.
func startKernel(t *testing.T, answer func(request CommValue, back *os.File, replies *gob.Encoder)) <-chan foreignMessage {
	t.Helper()
	makePipes(t)
	Register()
	published := make(chan foreignMessage, 1000)
	inPath, backPath := os.Getenv(Env), os.Getenv(BackEnv)
	go func() {
		in, _ := os.Open(inPath)
		back, _ := os.OpenFile(backPath, os.O_WRONLY, 0)
		defer in.Close()
		defer back.Close()
		requests, replies := gob.NewDecoder(in), gob.NewEncoder(back)
		for {
			var m foreignMessage
			if requests.Decode(&m) != nil {
				return
			}
			if request, ok := m.Data[CommMIME].(CommValue); ok && request.Address == SyncAddress {
				answer(request, back, replies)
			} else {
				published <- m
			}
		}
	}()
	return published
}

func acknowledge(request CommValue, _ *os.File, replies *gob.Encoder) {
	_ = replies.Encode(CommValue{Address: "a widget", Value: request.Value})
	_ = replies.Encode(CommValue{Address: SyncAckAddress, Value: request.Value})
}

func picture(id string) (Message, foreignMessage) {
	png := bytes.Repeat([]byte(id), 100_000) // more than a pipe holds
	size := map[string]any{"image/png": map[string]any{"width": 640}}
	return Message{map[string]any{"text/plain": id, "image/png": png}, size, id},
		foreignMessage{map[foreignMIME]any{"text/plain": id, "image/png": png}, size, id}
}

func TestConcurrentSendsArriveWholeBeforeReturning(t *testing.T) {
	published := startKernel(t, acknowledge)
	c := client{limit: time.Minute}
	const n = 64
	var senders sync.WaitGroup
	for i := range n {
		senders.Go(func() {
			m, _ := picture(strconv.Itoa(i))
			if err := c.send(m); err != nil {
				t.Error(err)
			}
		})
	}
	senders.Wait()
	seen := map[string]bool{}
	for range len(published) {
		got := <-published
		if _, want := picture(got.DisplayID); !reflect.DeepEqual(got, want) {
			t.Errorf("display %q arrived changed", got.DisplayID)
		}
		seen[got.DisplayID] = true
	}
	if len(seen) != n {
		t.Errorf("%d of %d displays were published when Send returned", len(seen), n)
	}
}

func TestFailuresAreReportedAndRepeated(t *testing.T) {
	for name, test := range map[string]struct {
		setUp func(*testing.T)
		limit time.Duration
		want  string
	}{
		"no kernel opens the pipe": {makePipes, 50 * time.Millisecond, "did not answer"},
		"the answers are to other requests": {func(t *testing.T) {
			startKernel(t, func(request CommValue, _ *os.File, replies *gob.Encoder) {
				_ = replies.Encode(CommValue{Address: "a widget", Value: request.Value})
				_ = replies.Encode(CommValue{Address: SyncAckAddress, Value: -1})
			})
		}, 200 * time.Millisecond, "did not answer"},
		"the kernel hangs up": {func(t *testing.T) {
			startKernel(t, func(_ CommValue, back *os.File, _ *gob.Encoder) { back.Close() })
		}, time.Minute, "waiting for the kernel"},
		"the pipe is gone": {func(t *testing.T) { t.Setenv(Env, filepath.Join(t.TempDir(), "gone")) }, time.Minute, "$GONB_PIPE:"},
	} {
		t.Run(name, func(t *testing.T) {
			test.setUp(t)
			c := client{limit: test.limit}
			m, _ := picture("a")
			err := c.send(m)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Fatalf("got %v, want an error with %q", err, test.want)
			}
			if again := c.send(m); !errors.Is(again, err) {
				t.Errorf("the next send gave %v, want the same error", again)
			}
		})
	}
}

// gob's names are global, so this test claims ours in a process of its own.
func TestAnotherClientOfThePipe(t *testing.T) {
	const child = "PIPE_TEST_CHILD"
	if os.Getenv(child) == "" {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), child+"=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	type theirCommValue CommValue
	gob.RegisterName(commValueGobName, theirCommValue{})
	m, want := picture("a")
	if err := Send(m); !errors.Is(err, ErrShared) {
		t.Fatalf("with no relay, got %v, want ErrShared", err)
	}

	var queued, flushed []foreignMessage
	Relay(func(m *foreignMessage) { queued = append(queued, *m) }, func() { flushed = queued })
	if err := Send(m); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(flushed, []foreignMessage{want}) {
		t.Errorf("the relay flushed %d messages, want the one that was sent, unchanged", len(flushed))
	}
}
