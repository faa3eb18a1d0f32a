//go:build linux

package labtest

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// logFile returns a file that is printed if the test fails.
func logFile(t *testing.T, name string) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), name))
	must(t, err)
	t.Cleanup(func() {
		file.Close()
		if text, _ := os.ReadFile(file.Name()); t.Failed() {
			t.Logf("%s said:\n%s", name, text)
		}
	})
	return file
}

type server struct {
	url  string
	pid  int
	mark string // in the environment of all that the server starts, orphans included
}

var servedAt = regexp.MustCompile(`(http://127\.0\.0\.1:\d+/lab\S*\?token=\w+)\n`)

// startLab runs "ppoly lab" on an empty folder, apart from the user's Jupyter settings.
func startLab(t *testing.T, kernel string) server {
	// The go command reuses this test's result until something that the test itself looked at changes.
	must(t, filepath.WalkDir("../../..", func(_ string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	}))
	dir := t.TempDir()
	ppoly := filepath.Join(dir, "ppoly")
	if out, err := exec.Command("go", "build", "-o", ppoly, "../../../cmd/ppoly").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// Only cells in view are in the page unless windowing is off.
	settings := filepath.Join(dir, "settings", "@jupyterlab", "notebook-extension")
	must(t, os.MkdirAll(settings, 0o777))
	must(t, os.WriteFile(filepath.Join(settings, "tracker.jupyterlab-settings"), []byte(`{"windowingMode": "none"}`), 0o666))

	s := server{mark: "LABTEST_MARK=" + rand.Text()}
	cmd := exec.Command(ppoly, "lab", filepath.Join(dir, "notebooks"), "--", "--no-browser", "--expose-app-in-browser",
		// Otherwise JupyterLab would ask the internet for news, updates and extensions.
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly")
	cmd.Env = append(os.Environ(), s.mark, "PPOLY_KERNEL="+kernel,
		"JUPYTER_CONFIG_DIR="+filepath.Join(dir, "config"), "JUPYTER_DATA_DIR="+filepath.Join(dir, "data"),
		"JUPYTERLAB_SETTINGS_DIR="+filepath.Join(dir, "settings"), "JUPYTERLAB_WORKSPACES_DIR="+filepath.Join(dir, "workspaces"))
	log := logFile(t, "JupyterLab")
	cmd.Stdout, cmd.Stderr = log, log
	must(t, cmd.Start())
	s.pid = cmd.Process.Pid
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(ended)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		select {
		case <-ended:
		case <-time.After(30 * time.Second):
			_ = cmd.Process.Kill()
		}
		for pid := range s.descendants() {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	})
	waitFor(t, "JupyterLab's address", func() bool {
		select {
		case <-ended:
			t.Fatal("ppoly lab ended")
		default:
		}
		text, _ := os.ReadFile(log.Name())
		if match := servedAt.FindSubmatch(text); match != nil {
			s.url = string(match[1])
		}
		return s.url != ""
	})
	return s
}

// descendants returns the command lines, by process id, of the living processes that the server gave rise to.
func (s server) descendants() map[int]string {
	found := map[int]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == s.pid {
			continue
		}
		if environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid)); bytes.Contains(environment, []byte(s.mark)) {
			command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
			found[pid] = string(bytes.ReplaceAll(command, []byte{0}, []byte{' '}))
		}
	}
	return found
}
