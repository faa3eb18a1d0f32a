//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/piecewisepoly/piecewise"
	"github.com/piecewisepoly/piecewise/internal/launch/setup"
)

const module = "github.com/piecewisepoly/piecewise"

// A user has a folder, with spaces in its name, that holds a clone and PPOLY_HOME. Any request to the network fails the test.
type user struct {
	t   *testing.T
	dir string
	env []string
}

func newUser(t *testing.T) *user {
	if testing.Short() {
		t.Skip("-short leaves out the installations, which need Jupyter")
	}
	t.Parallel()
	u := &user{t: t, dir: filepath.Join(t.TempDir(), "my own files")}
	must(t, os.CopyFS(u.path("clone"), piecewise.Source()))
	root, err := os.ReadFile("../../source.go")
	must(t, err)
	u.write("clone/source.go", string(root))
	u.write("clone/novel/novel.go", "package novel\n\nconst Word = \"unheard-of\"\n")
	u.write("cell.ipynb", `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"cell_type": "code", "metadata": {},
		"execution_count": null, "outputs": [], "source": "%%\nfmt.Printf(\"%s %.4f\", novel.Word, ppoly.BSpline(2).Pow(2).Integral())"}]}`)

	// The first set-up is the real one, whose downloads this user borrows.
	site, err := setup.Open(setup.Paths{}, nil, t.Output())
	must(t, err)
	_, err = site.Jupyter(t.Context(), setup.Lab)
	must(t, err)
	must(t, os.MkdirAll(u.path("home"), 0o777))
	must(t, os.Symlink(filepath.Join(site.Home, "jupyter"), u.path("home/jupyter")))
	u.run("clone", "go", "mod", "download")
	u.run("clone", "go", "mod", "graph")

	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the network was asked for %s %s", r.Host, r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	t.Cleanup(network.Close)
	u.env = []string{
		"PPOLY_HOME=" + u.path("home"), "PPOLY_KERNEL=builtin", "PPOLY_DEVICE=cpu", "JUPYTER_PORT=", "GOSUMDB=off", "GOPROXY=" + network.URL,
		"JUPYTER_CONFIG_DIR=" + u.path("jupyter"), "JUPYTER_DATA_DIR=" + u.path("jupyter"), "JUPYTER_RUNTIME_DIR=" + u.path("jupyter"),
		"HTTPS_PROXY=" + network.URL, "https_proxy=" + network.URL,
	}
	return u
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) write(name, content string) {
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o777))
	must(u.t, os.WriteFile(u.path(name), []byte(content), 0o666))
}

func (u *user) command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), name, args...)
	cmd.Dir = u.path(dir)
	cmd.Env = append(cmd.Environ(), u.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 20 * time.Second
	return cmd
}

func (u *user) run(dir, name string, args ...string) string {
	u.t.Helper()
	out, err := u.command(dir, name, args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

func (u *user) want(got, part string) {
	u.t.Helper()
	if !strings.Contains(got, part) {
		u.t.Errorf("%q is missing from:\n%s", part, got)
	}
}

// A server is a running JupyterLab, as it describes itself in its runtime folder.
type server struct {
	URL, Token string
	Port       int
}

// startLab returns at once, with a function that waits until Jupyter serves the tour, and only for its token.
func (u *user) startLab(flags ...string) func() server {
	cmd := u.command(".", u.path("bin/ppoly"), append([]string{"lab", "my notebooks", "--", "--no-browser"}, flags...)...)
	cmd.Stderr = u.t.Output()
	must(u.t, cmd.Start())
	ended := make(chan struct{})
	go func() { _ = cmd.Wait(); close(ended) }()
	u.t.Cleanup(func() { <-ended })
	return func() (s server) {
		for ; ; time.Sleep(100 * time.Millisecond) {
			select {
			case <-ended:
				u.t.Fatal("lab ended")
			default:
			}
			info, _ := os.ReadFile(u.path(fmt.Sprintf("jupyter/jpserver-%d.json", cmd.Process.Pid)))
			if json.Unmarshal(info, &s) != nil {
				continue
			}
			if listing := get(s.URL + "api/contents?token=" + s.Token); listing != "" {
				u.want(listing, `"01-`)
				u.want(get(s.URL+"api/kernelspecs?token="+s.Token), u.path("home"))
				u.want(get(s.URL+"api/contents"), "Forbidden")
				return s
			}
		}
	}
}

func get(url string) string {
	reply, err := http.Get(url)
	if err != nil {
		return ""
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return string(body)
}

func TestABinaryWorksAfterItsCloneIsDeleted(t *testing.T) {
	u := newUser(t)
	u.run("clone", "go", "build", "-buildvcs=false", "-o", "built", "./cmd/ppoly")
	must(t, os.Mkdir(u.path("bin"), 0o777))
	must(t, os.Rename(u.path("clone/built"), u.path("bin/ppoly")))
	u.want(u.run(".", u.path("bin/ppoly"), "doctor"), "my own files/clone\n")
	must(t, os.RemoveAll(u.path("clone")))

	// If this fails, the default port is busy already.
	if listener, err := net.Listen("tcp", "127.0.0.1:8888"); err == nil {
		defer listener.Close()
	}
	waitOne, waitOther := u.startLab(), u.startLab()
	one, other := waitOne(), waitOther()
	if one.Port == other.Port {
		t.Errorf("both labs claim port %d", one.Port)
	}

	tutorials, _ := fs.Glob(piecewise.Source(), "notebooks/*.ipynb")
	tour := "my notebooks/" + filepath.Base(tutorials[0])
	u.write(tour, "my edits")
	if later := u.startLab("--port", fmt.Sprint(one.Port))(); later.Port == one.Port {
		t.Errorf("a later lab claims the busy port %d", one.Port)
	}
	kept, _ := os.ReadFile(u.path(tour))
	u.want(string(kept), "my edits")
	if copies, _ := os.ReadDir(u.path("my notebooks")); len(copies) != len(tutorials) {
		t.Errorf("the working folder holds %v, and the tutorials are %v", copies, tutorials)
	}
	u.want(u.run(".", u.path("bin/ppoly"), "run", "cell.ipynb"), "unheard-of 0.6667")
}

func TestInstallingAndRequiringFromAGitURL(t *testing.T) {
	u := newUser(t)
	for _, args := range []string{"init -q", "add .", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm all", "tag v0.0.1"} {
		u.run("clone", "git", strings.Fields(args)...)
	}
	ordinary := u.env
	// The dependencies come from the real module cache, which this version must stay out of.
	u.env = append(u.env, "GOPROXY=file://"+strings.TrimSpace(u.run(".", "go", "env", "GOMODCACHE"))+"/cache/download",
		"GOMODCACHE="+u.path("modules"), "GOFLAGS=-modcacherw -buildvcs=false", "GOBIN="+u.path("bin"), "GOPRIVATE="+module, "CGO_ENABLED=0",
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+u.path("clone")+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module)
	u.run(".", "go", "install", module+"/cmd/ppoly@v0.0.1")

	u.write("program/main.go", `package main
		import ("fmt"; "`+module+`/ppoly")
		func main() { fmt.Printf("%.4f", ppoly.BSpline(2).Pow(2).Integral()) }`)
	u.run("program", "go", "mod", "init", "example.com/program")
	u.run("program", "go", "get", module+"/ppoly@v0.0.1")
	u.want(u.run("program", "go", "run", "."), "0.6667")

	u.env = ordinary
	u.want(u.run(".", u.path("bin/ppoly"), "doctor"), u.path("home/library"))
	must(t, os.RemoveAll(u.path("modules")))
	must(t, os.RemoveAll(u.path("clone")))
	u.want(u.run(".", u.path("bin/ppoly"), "run", "cell.ipynb"), "unheard-of 0.6667")
	u.startLab()()
}
