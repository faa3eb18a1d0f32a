package notebooks

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/piecewisepoly/piecewise/internal/launch/ipynb"
)

var scratch string

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(scratch) }()
	m.Run()
}

// buildCommand builds ppoly, whose "run" sets Jupyter up, uses GoNB if it is installed, and never fetches it.
var buildCommand = sync.OnceValues(func() (path string, err error) {
	touchInputs()
	if scratch, err = os.MkdirTemp("", "ppoly test "); err != nil {
		return "", err
	}
	path = filepath.Join(scratch, "ppoly.exe")
	if out, err := exec.Command("go", "build", "-o", path, "../cmd/ppoly").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// touchInputs looks at all that the child processes depend on, because the go command
// reuses a test's result until something that the test itself looked at changes.
func touchInputs() {
	_ = filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
	for _, name := range []string{"PATH", "PPOLY_KERNEL", "PPOLY_DEVICE", "PPOLY_HOME"} {
		os.Getenv(name)
	}
}

// execute runs a copy of a notebook in a folder of its own, and returns the output's path and all that ppoly said.
func execute(t *testing.T, source, outName string) (out, log string, err error) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the notebooks, which need Jupyter")
	}
	t.Parallel()
	ppoly, err := buildCommand()
	must(t, err)
	content, err := os.ReadFile(source)
	must(t, err)
	dir := t.TempDir()
	in, out := filepath.Join(dir, "[copy] "+filepath.Base(source)), filepath.Join(dir, outName)
	const oldOutput = "an earlier result"
	must(t, os.WriteFile(in, content, 0o666))
	must(t, os.WriteFile(out, []byte(oldOutput), 0o666))

	cmd := exec.CommandContext(untilDeadline(t), ppoly, "run", in, "-o", out)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	said, err := cmd.CombinedOutput()
	t.Logf("%s", said)
	if now, _ := os.ReadFile(in); !bytes.Equal(now, content) {
		t.Error("the input was changed")
	}
	if now, _ := os.ReadFile(out); err != nil && string(now) != oldOutput {
		t.Error("a failed run changed the earlier output")
	}
	return out, string(said), err
}

// untilDeadline ends early enough for a notebook that hangs to be shut down and named.
func untilDeadline(t *testing.T) context.Context {
	deadline, ok := t.Deadline()
	if !ok {
		return t.Context()
	}
	ctx, cancel := context.WithDeadline(t.Context(), deadline.Add(-10*time.Second))
	t.Cleanup(cancel)
	return ctx
}

// read returns a notebook's cells with what each expects.
func read(t *testing.T, path string) ([]ipynb.Cell, []expectations) {
	t.Helper()
	cells, err := ipynb.Read(path)
	must(t, err)
	wants := make([]expectations, len(cells))
	for i, cell := range cells {
		if wants[i], err = expectationsOf(cell); err != nil {
			t.Fatalf("cell %d: metadata: %v", i+1, err)
		}
	}
	return cells, wants
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestNotebooks(t *testing.T) {
	for _, pattern := range []string{"*.ipynb", "tests/*.ipynb"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Errorf("no notebook matches %s", pattern)
		}
		for _, path := range paths {
			t.Run(strings.TrimSuffix(filepath.Base(path), ".ipynb"), func(t *testing.T) { testNotebook(t, path) })
		}
	}
}

func testNotebook(t *testing.T, path string) {
	cells, wants := read(t, path)
	if !slices.ContainsFunc(cells, assertsSomething) {
		t.Error("the notebook has neither a test nor an expectation")
	}
	out, log, err := execute(t, path, "out.ipynb")
	for i, want := range wants {
		if want.Fails != nil {
			checkFailure(t, i+1, cells[i], want, log, err)
			return
		}
	}
	must(t, err)
	if files, _ := os.ReadDir(filepath.Dir(out)); filepath.Dir(path) == "." && len(files) != 2 {
		t.Errorf("a tutorial wrote among the user's files: %v", files)
	}
	cells, wants = read(t, out)
	for i, cell := range cells {
		if cell.Type != "code" {
			continue
		}
		for _, complaint := range complaints(cell, wants[i]) {
			t.Errorf("cell %d: %s\n%s", i+1, complaint, cell.Printed())
		}
	}
}

func checkFailure(t *testing.T, number int, cell ipynb.Cell, want expectations, log string, err error) {
	if err == nil {
		t.Fatalf("the notebook passed, but cell %d should fail", number)
	}
	_, report, ok := strings.Cut(log, fmt.Sprintf("cell %d failed:\n", number))
	if !ok {
		t.Fatalf("the notebook did not fail at cell %d", number)
	}
	// The report quotes the source, which must not pass for the output.
	output := strings.SplitN(report, "\n", strings.Count(strings.TrimSpace(string(cell.Source)), "\n")+2)
	for _, text := range absent(output[len(output)-1], want.Fails) {
		t.Errorf("cell %d failed without saying %q", number, text)
	}
}

func TestHarnessCatchesSilentFailures(t *testing.T) {
	out, _, err := execute(t, "testdata/silent.ipynb", "out.ipynb")
	must(t, err)
	cells, wants := read(t, out)
	for i, cell := range cells {
		found := complaints(cell, wants[i])
		t.Logf("cell %d: %q", i+1, found)
		if cell.Type == "code" && len(found) == 0 {
			t.Errorf("cell %d passed:\n%s", i+1, cell.Source)
		}
	}
}

func TestHTMLOutput(t *testing.T) {
	out, _, err := execute(t, "testdata/page.ipynb", "out.html")
	must(t, err)
	page, err := os.ReadFile(out)
	must(t, err)
	for _, text := range absent(string(page), []string{"<!DOCTYPE html>", "0.6666", "data:image/", "<table"}) {
		t.Errorf("the page lacks %q", text)
	}
}
