package setup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

const modulePath = "github.com/piecewisepoly/piecewise"

// findClone returns the clone that this program was built from, or else the one around the working folder, or "".
func findClone() string {
	_, source, _, _ := runtime.Caller(0)
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		source = "" // "go install" built this in the module cache, which "go clean" may empty
	}
	working, _ := os.Getwd()
	for _, dir := range []string{source, working} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if resolved, err := filepath.EvalSymlinks(dir); err == nil && isLibrary(dir) {
				return resolved
			}
		}
	}
	return ""
}

func isLibrary(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(text) == modulePath
}

// unpackLibrary returns a folder that holds source. Its name is a digest, so a new ppoly never meets an old library.
func (s *Site) unpackLibrary(source fs.FS) (string, error) {
	var files []string // each name, followed by its content
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || strings.Contains(path.Dir(name), "testdata") {
			return err
		}
		content, err := fs.ReadFile(source, name)
		files = append(files, name, string(content))
		return err
	})
	dir := s.shared("library", digest(files...))
	if err != nil || isLibrary(dir) {
		return dir, err
	}
	return dir, s.locked(context.Background(), "library", func() error {
		if isLibrary(dir) {
			return nil
		}
		staging := s.shared("library", "staging")
		if err := errors.Join(os.RemoveAll(staging), os.RemoveAll(dir)); err != nil {
			return err
		}
		for file := range slices.Chunk(files, 2) {
			name := filepath.Join(staging, file[0])
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(file[1]), 0o666)); err != nil {
				return fmt.Errorf("cannot unpack the library: %w", err)
			}
		}
		return os.Rename(staging, dir)
	})
}

// publicPackages lists the packages of the library that a cell can use.
func (s *Site) publicPackages(ctx context.Context, env []string) ([]string, error) {
	const format = `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`
	cmd := command(ctx, append(slices.Clone(env), "GOWORK=off"), s.Go, "list", "-e", "-find", "-f", format, "./...")
	cmd.Dir = s.Library
	text, err := output(cmd)
	return slices.DeleteFunc(strings.Fields(text), func(pkg string) bool {
		return pkg == modulePath || strings.Contains(pkg+"/", "/internal/")
	}), err
}
