package setup

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// firstMatch returns the first existing file that a pattern names inside dir, or "".
// Unlike filepath.Glob it takes dir literally.
func firstMatch(dir string, patterns ...string) string {
	for _, pattern := range patterns {
		matches, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, match := range matches {
			if path := filepath.Join(dir, match); exists(path) {
				return path
			}
		}
	}
	return ""
}

// program adds the system's suffix to the name of an executable.
func program(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// writeFile gives path this content, in one step, and leaves it alone if it has it already.
func writeFile(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, content)
}

func writeProgram(path string, content []byte) error {
	if err := writeFile(path, content); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

func copyFile(dst, src string) error {
	content, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	return writeFile(dst, content)
}
