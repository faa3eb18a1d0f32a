//go:build unix

package atomicfile_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
)

func TestLinksToANewFileAreKept(t *testing.T) {
	for name, links := range map[string][][2]string{
		"absolute":                  {{"link", "$PWD/a/file"}},
		"relative":                  {{"link", "a/file"}},
		"a chain":                   {{"link", "a/b/next"}, {"a/b/next", "../last"}, {"a/last", "file"}},
		"up from a linked folder":   {{"link", "short/../file"}, {"short", "a/b"}},
		"a link in a linked folder": {{"link", "short/next"}, {"short", "a/b"}, {"a/b/next", "../file"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			check(t, os.MkdirAll("a/b", 0o777))
			for _, link := range links {
				check(t, os.Symlink(os.ExpandEnv(link[1]), link[0]))
			}
			check(t, atomicfile.Write("link", writeLong))
			holds(t, "a/file", long)
			for _, link := range links {
				_, err := os.Readlink(link[0])
				check(t, err)
			}
		})
	}
}

func TestLinksThatLeadNowhereAreErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, errors.Join(os.Symlink("loop", "loop"), os.Symlink("absent/file", "lost")))
	if err := atomicfile.Write("loop", writeLong); err == nil || !strings.Contains(err.Error(), "cannot write loop") {
		t.Errorf("a loop: %v", err)
	}
	if err := atomicfile.Write("lost", writeLong); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a link into a missing folder: %v", err)
	}
	filesBeside(t, "lost", 2)
}

// pausedWriter starts a process that stops halfway through a write, until resume is closed.
func pausedWriter(t *testing.T, path string) (child *exec.Cmd, resume io.Closer) {
	t.Helper()
	child = exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWritesDoNotPileUp$")
	child.Env = append(os.Environ(), "PPOLY_TEST_WRITE="+path)
	resume, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	check(t, errors.Join(inErr, outErr, child.Start()))
	_, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return child, resume
}

func TestKilledWritesDoNotPileUp(t *testing.T) {
	if path := os.Getenv("PPOLY_TEST_WRITE"); path != "" {
		check(t, atomicfile.Write(path, func(w io.Writer) error {
			defer io.Copy(io.Discard, os.Stdin) //nolint:errcheck // it only waits
			defer fmt.Println("paused")
			return writeLong(w)
		}))
		return
	}
	path := oldFile(t)
	living, resume := pausedWriter(t, path)
	for i := range 3 {
		killed, _ := pausedWriter(t, fmt.Sprint(path, i))
		check(t, killed.Process.Kill())
		_ = killed.Wait()
		filesBeside(t, path, 3)
	}
	check(t, atomicfile.WriteBytes(path, []byte("between")))
	filesBeside(t, path, 2)
	check(t, errors.Join(resume.Close(), living.Wait()))
	holds(t, path, long)
	filesBeside(t, path, 1)
}

func TestOnlyAbandonedDraftsAreRemoved(t *testing.T) {
	t.Chdir(t.TempDir())
	foreign := func(letter string) string { return ".ppoly-00000000-" + strings.Repeat(letter, 26) + ".draft" }
	old := time.Now().Add(-48 * time.Hour)
	users := []string{".ppoly-notes", ".ppoly-notes.draft", foreign("A") + ".kept", "copy of " + foreign("A")}
	for _, name := range append(users, foreign("B")) {
		check(t, errors.Join(os.WriteFile(name, []byte("mine"), 0o666), os.Chtimes(name, old, old)))
	}
	check(t, os.WriteFile(foreign("C"), []byte("mine"), 0o666)) // another machine may be writing it
	check(t, atomicfile.WriteBytes("file", nil))
	for _, name := range append(users, foreign("C")) {
		holds(t, name, "mine")
	}
	filesBeside(t, "file", len(users)+2)
}

func TestConcurrentWritesAllSucceed(t *testing.T) {
	path := oldFile(t)
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 25 {
				if err := atomicfile.WriteBytes(path, []byte("new")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	holds(t, path, "new")
	filesBeside(t, path, 1)
}
