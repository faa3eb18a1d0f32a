package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
)

// long is more than Write buffers, so that part of it reaches the disk early.
var long = strings.Repeat("new ", 1<<16)

func writeLong(w io.Writer) error {
	_, err := io.WriteString(w, long)
	return err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(path, []byte("old"), 0o666))
	return path
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.20q (%d bytes, %v), want %.20q", path, got, len(got), err, want)
	}
}

func filesBeside(t *testing.T, path string, want int) {
	t.Helper()
	if entries, err := os.ReadDir(filepath.Dir(path)); err != nil || len(entries) != want {
		t.Errorf("the folder holds %v (%v), want %d files", entries, err, want)
	}
}

func TestReadersSeeTheOldFileUntilTheNewIsWhole(t *testing.T) {
	path := oldFile(t)
	check(t, atomicfile.Write(path, func(w io.Writer) error {
		defer holds(t, path, "old")
		return writeLong(w)
	}))
	holds(t, path, long)
	filesBeside(t, path, 1)
}

func TestFailureChangesNothing(t *testing.T) {
	path, full := oldFile(t), errors.New("disk full")
	for _, target := range []string{path, path + ".new"} {
		err := atomicfile.Write(target, func(w io.Writer) error { return errors.Join(writeLong(w), full) })
		if !errors.Is(err, full) {
			t.Errorf("got %v, want the writer's error", err)
		}
	}
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic was swallowed")
			}
		}()
		check(t, atomicfile.Write(path, func(w io.Writer) error { panic(errors.Join(writeLong(w), full)) }))
	}()
	holds(t, path, "old")
	filesBeside(t, path, 1)
}

func TestErrorsNameTheTarget(t *testing.T) {
	folder := t.TempDir()
	missing := filepath.Join(folder, "absent", "file")
	if err := atomicfile.Write(missing, writeLong); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), missing) {
		t.Errorf("in a missing folder: %v", err)
	}
	if err := atomicfile.Write(folder, writeLong); err == nil || !strings.Contains(err.Error(), folder+": it is not a regular file") {
		t.Errorf("onto a folder: %v", err)
	}
}

func TestLongestName(t *testing.T) {
	path := filepath.Join(t.TempDir(), strings.Repeat("n", 255))
	check(t, atomicfile.Write(path, writeLong))
	holds(t, path, long)
}

func TestPermissionsAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits, and links need a privilege")
	}
	mode := func(path string) fs.FileMode {
		info, err := os.Lstat(path)
		check(t, err)
		return info.Mode()
	}
	path := oldFile(t)
	check(t, atomicfile.Write(path+".new", writeLong))
	if got, want := mode(path+".new"), mode(path); got != want {
		t.Errorf("a new file has mode %v, but the umask gives %v", got, want)
	}
	link := filepath.Join(t.TempDir(), "link")
	check(t, errors.Join(os.Chmod(path, 0o640), os.Symlink(path, link)))
	check(t, atomicfile.Write(link, writeLong))
	holds(t, path, long)
	if mode(path) != 0o640 || mode(link)&fs.ModeSymlink == 0 {
		t.Errorf("the file has mode %v and the link %v", mode(path), mode(link))
	}
}
