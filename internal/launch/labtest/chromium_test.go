//go:build linux

package labtest

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It allows for a cold build cache on two busy cores.
const patience = 10 * time.Minute

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// waitFor fails early enough for the clean-ups to run.
func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	limit := time.Now().Add(patience)
	if deadline, ok := t.Deadline(); ok && deadline.Add(-time.Minute).Before(limit) {
		limit = deadline.Add(-time.Minute)
	}
	for !holds() {
		if time.Now().After(limit) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("chromium is not on PATH")
	return ""
}

type object = map[string]any

// A page is a tab of headless Chromium, driven by the DevTools protocol over a pair of pipes.
type page struct {
	t                 *testing.T
	commands, replies *os.File
	reader            *bufio.Reader
	lastID            int
	session           string
}

func openPage(t *testing.T, chromium, url string) *page {
	cmd := exec.Command(chromium, "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage", "--window-size=1280,1000",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // Chromium has no sandbox for root
	}
	theirCommands, commands, err := os.Pipe()
	must(t, err)
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Stderr = logFile(t, "Chromium")
	must(t, errors.Join(cmd.Start(), theirCommands.Close(), theirReplies.Close()))
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = errors.Join(cmd.Wait(), commands.Close(), replies.Close())
	})

	p := &page{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	var ids struct{ TargetID, SessionID string }
	must(t, p.call("Target.createTarget", object{"url": url}, &ids))
	must(t, p.call("Target.attachToTarget", object{"targetId": ids.TargetID, "flatten": true}, &ids))
	p.session = ids.SessionID
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := p.evaluate("document.body.innerText")
			t.Logf("the page shows:\n%s", text)
		}
	})
	return p
}

// call returns the browser's refusal of a command, and ends the test if the browser is lost.
func (p *page) call(method string, params object, result any) error {
	p.lastID++
	command := object{"id": p.lastID, "method": method, "params": params}
	if p.session != "" {
		command["sessionId"] = p.session
	}
	message, err := json.Marshal(command)
	must(p.t, err)
	_, err = p.commands.Write(append(message, 0))
	must(p.t, errors.Join(err, p.replies.SetReadDeadline(time.Now().Add(patience))))
	for {
		message, err := p.reader.ReadBytes(0)
		must(p.t, err)
		var reply struct {
			ID            int
			Result, Error json.RawMessage
		}
		must(p.t, json.Unmarshal(message[:len(message)-1], &reply))
		if reply.ID != p.lastID {
			continue
		}
		if reply.Error != nil {
			return fmt.Errorf("%s: %s", method, reply.Error)
		}
		return json.Unmarshal(reply.Result, result)
	}
}

// evaluate returns the value of a JavaScript expression.
func (p *page) evaluate(expression string) (any, error) {
	var reply struct {
		Result struct {
			Value       any
			Description string
		}
		ExceptionDetails any
	}
	err := p.call("Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		err = fmt.Errorf("%s: %s", expression, reply.Result.Description)
	}
	return reply.Result.Value, err
}

func (p *page) value(expression string) any {
	p.t.Helper()
	value, err := p.evaluate(expression)
	must(p.t, err)
	return value
}

// waitFor takes an exception for "not yet", as the page may still be loading.
func (p *page) waitFor(what, condition string) {
	p.t.Helper()
	waitFor(p.t, what, func() bool {
		value, _ := p.evaluate("Boolean(" + condition + ")")
		return value == true
	})
}

// click presses the mouse on the element that matches selector and whose text starts so, once nothing covers it.
func (p *page) click(selector, text string) {
	p.t.Helper()
	var centre object
	waitFor(p.t, fmt.Sprintf("%s %q", selector, text), func() bool {
		value, _ := p.evaluate(fmt.Sprintf(`(() => {
			for (const element of document.querySelectorAll(%q)) {
				const box = element.getBoundingClientRect(), x = box.x + box.width/2, y = box.y + box.height/2
				if (element.textContent.trim().startsWith(%q) && element.contains(document.elementFromPoint(x, y))) return {x, y}
			}
		})()`, selector, text))
		centre, _ = value.(object)
		return centre != nil
	})
	// A menu acts on the item that the mouse last moved over.
	must(p.t, p.call("Input.dispatchMouseEvent", object{"type": "mouseMoved", "x": centre["x"], "y": centre["y"]}, new(any)))
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		params := object{"type": event, "x": centre["x"], "y": centre["y"], "button": "left", "clickCount": 1}
		must(p.t, p.call("Input.dispatchMouseEvent", params, new(any)))
	}
}

func (p *page) typeText(text string) {
	must(p.t, p.call("Input.insertText", object{"text": text}, new(any)))
}

func (p *page) pressShiftEnter() {
	const shift = 8
	for _, event := range []string{"rawKeyDown", "keyUp"} {
		params := object{"type": event, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "modifiers": shift}
		must(p.t, p.call("Input.dispatchKeyEvent", params, new(any)))
	}
}
