//go:build unix

package kerneltest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stubborn ignores SIGINT, as does its child. Both hold the FIFO named alive open until they die.
const stubborn = `trap '' INT; exec 3>alive; sleep 1000 & echo >&3; wait`

// isEmpty overlooks the folder that x/tools makes when it starts in a test binary.
func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != "goimports" })
}

// hang submits a cell that reaches the stubborn script, and waits until it has.
// The function that it returns waits for the script's processes to die.
func (c *client) hang(code string) (id string, awaitDeath func()) {
	path := filepath.Join(c.dir, "alive")
	must(c.t, errors.Join(os.RemoveAll(path), syscall.Mkfifo(path, 0o600)))
	started, ended := make(chan error, 1), make(chan error, 1)
	go func() {
		fifo, err := os.Open(path)
		if err == nil {
			defer fifo.Close()
			_, err = fifo.Read(make([]byte, 1))
		}
		started <- err
		_, err = io.Copy(io.Discard, fifo)
		ended <- err
	}()
	id = c.submit(code)
	c.wait(started, "the cell to start")
	return id, func() { c.wait(ended, "the cell's processes to die") }
}

func (c *client) wait(done <-chan error, what string) {
	c.t.Helper()
	select {
	case err := <-done:
		must(c.t, err)
	case <-time.After(patience):
		c.t.Fatalf("gave up waiting for %s", what)
	}
}

func TestInterrupt(t *testing.T) {
	byMessage := func(c *client) { c.reply(c.control, c.send(c.control, "interrupt_request", object{})) }
	bySignal := func(c *client) { must(c.t, c.kernel.Process.Signal(os.Interrupt)) }
	for name, test := range map[string]struct {
		code      string
		interrupt func(*client)
	}{
		"shell command": {"!" + stubborn + "\n!touch went-on", bySignal},
		"program":       {fmt.Sprintf("%%%%\nsignal.Ignore(os.Interrupt)\nexec.Command(\"sh\", \"-c\", %q).Run()", stubborn), byMessage},
		"compiler":      {"%env GOFLAGS -toolexec=slow-tool\n%%\nprintln()", byMessage},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			bin := t.TempDir()
			must(t, os.WriteFile(filepath.Join(bin, "slow-tool"), []byte("#!/bin/sh\ncd \"$GONB_DIR\"\n"+stubborn), 0o700))
			c := start(t, "PATH="+bin+":"+os.Getenv("PATH"))
			id, awaitDeath := c.hang(test.code)
			test.interrupt(c)
			if o := c.await(id); o.status != "error" || !strings.HasPrefix(o.traceback, "Interrupted") {
				t.Errorf("got %+v", o)
			}
			awaitDeath()
			c.expect("!test -e went-on || echo ready", "ok", "ready")
		})
	}
}

func TestNothingOutlivesTheKernel(t *testing.T) { onBothKernels(t, testNothingOutlives) }

func testNothingOutlives(t *testing.T, kernel string) {
	for name, end := range map[string]func(c *client, jupyter *os.Process){
		"shutdown request": func(c *client, _ *os.Process) {
			if got := c.reply(c.control, c.send(c.control, "shutdown_request", object{"restart": true})); got.content["restart"] != true {
				c.t.Errorf("got %v", got)
			}
			c.wait(c.exited, "the kernel to exit")
		},
		"Jupyter dies": func(c *client, jupyter *os.Process) {
			must(c.t, jupyter.Kill())
			c.wait(c.exited, "the kernel to exit")
		},
		"kernel is killed": func(c *client, _ *os.Process) { must(c.t, c.kernel.Process.Kill()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			jupyter := exec.CommandContext(t.Context(), "cat")
			_, err := jupyter.StdinPipe()
			must(t, errors.Join(err, jupyter.Start()))
			go func() { _ = jupyter.Wait() }()
			c := start(t, kernel, fmt.Sprint("JPY_PARENT_PID=", jupyter.Process.Pid))
			_, awaitDeath := c.hang("!" + stubborn)
			if isEmpty(c.tempDir) {
				t.Fatal("the kernel keeps its files elsewhere")
			}
			end(c, jupyter.Process)
			awaitDeath()
			eventually(t, "the temporary directory is gone", func() bool { return isEmpty(c.tempDir) })
		})
	}
}

func TestBackgroundJobLastsUntilShutdown(t *testing.T) {
	c := start(t)
	id, awaitDeath := c.hang("!(" + stubborn + ") >/dev/null 2>&1 & echo $! > pid")
	c.await(id)
	c.expect("!kill -0 $(cat pid) && echo running", "ok", "running")
	c.send(c.control, "shutdown_request", object{})
	awaitDeath()
}
