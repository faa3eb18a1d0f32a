//go:build unix

package setup

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"testing"
)

func TestExistingJupyterIsUsedForWhatItHas(t *testing.T) {
	m := newMachine(t)
	m.script("python3", mockPython)
	m.script("jupyter", `[ "$1" = nbconvert ]`)
	cmd, err := m.site().Jupyter(t.Context(), Nbconvert)
	must(t, err)
	wantText(t, cmd, m.path("bin/jupyter")+" nbconvert")
	if m.calls("python3") != 0 {
		t.Error("a second Jupyter was installed")
	}
	cmd, err = m.site().Jupyter(t.Context(), Lab)
	must(t, err)
	wantText(t, cmd, m.path("home/jupyter/bin/python")+" -m jupyterlab")
}

func TestUnfinishedJupyterIsInstalledAgainAndOnlyOnce(t *testing.T) {
	m := newMachine(t)
	m.script("python3", mockPython)
	m.write("refuse-pip", "")
	_, err := m.site().Jupyter(t.Context(), Lab)
	wantText(t, err, "cannot install JupyterLab", "no index", "[micromamba mamba conda]")

	must(t, os.Remove(m.path("refuse-pip")))
	var starts sync.WaitGroup
	for range 4 {
		site := m.site()
		starts.Go(func() {
			if _, err := site.Jupyter(t.Context(), Lab); err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	if n := m.calls("jupyterlab=="); n != 2 {
		t.Errorf("pip ran %d times, want one failure and one success", n)
	}
}

func TestCondaServesWhereVenvFails(t *testing.T) {
	m := newMachine(t)
	m.script("python3", "exit 1")
	m.script("mamba", `mkdir -p "$5/bin" && cp "$0" "$5/bin/python"`)
	cmd, err := m.site().Jupyter(t.Context(), Nbconvert)
	must(t, err)
	wantText(t, cmd, m.path("home/jupyter/bin/python")+" -m nbconvert")
}

func TestKernelspecOutlivesThisProgram(t *testing.T) {
	m := newMachine(t)
	m.script("jupyter", `[ "$2" = --version ] || cp "$4/kernel.json" "$ROOT/registered.json"`)
	must(t, m.site().Prepare(t.Context()))
	must(t, m.site().Register(t.Context()))
	content, err := os.ReadFile(m.path("registered.json"))
	must(t, err)
	var spec struct {
		Argv      []string
		Interrupt string `json:"interrupt_mode"`
	}
	must(t, json.Unmarshal(content, &spec))
	wantText(t, spec.Argv[0], m.path("home"))
	wantText(t, spec.Argv, "-library "+m.path("library"), "{connection_file}")
	if !exists(spec.Argv[0]) || spec.Interrupt != "message" {
		t.Errorf("bad kernelspec: %s", content)
	}
}

func TestTutorialsNeverOverwriteEdits(t *testing.T) {
	m := newMachine(t)
	m.write("library/notebooks/01-tour.ipynb", "original")
	m.write("library/notebooks/02-new.ipynb", "original")
	m.write("work/01-tour.ipynb", "edited")
	first, err := m.site().CopyTutorials(t.Context(), m.path("work"))
	must(t, err)
	for name, want := range map[string]string{first: "edited", "02-new.ipynb": "original"} {
		if got, _ := os.ReadFile(m.path("work/" + name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	m := newMachine(t)
	t.Setenv("PPOLY_HOME", m.path("library/go.mod"))
	wantText(t, m.site().Prepare(t.Context()), "PPOLY_HOME must be a writable folder")

	for _, name := range []string{"PPOLY_DEVICE", "PPOLY_KERNEL"} {
		t.Setenv(name, "gpu")
		_, err := Open(Paths{}, nil, &m.log)
		wantText(t, err, name+` is "gpu"`, "auto")
	}
}

func TestWaitingForAnotherSetUpCanBeInterrupted(t *testing.T) {
	site := newMachine(t).site()
	ctx, cancel := context.WithCancel(t.Context())
	err := site.locked(ctx, "step", func() error {
		cancel()
		return site.locked(ctx, "step", func() error { return nil })
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
