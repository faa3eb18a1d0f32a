// Package setup finds and installs what notebooks need: Jupyter, GoNB with its tools, and CUDA 12.
// Everything that it installs lies under PPOLY_HOME, and each step can be interrupted or run twice at once.
package setup

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/piecewisepoly/piecewise/internal/home"
)

const modulePath = "github.com/piecewisepoly/piecewise"

// Paths are what a kernelspec records, as Jupyter may start the kernel in any folder and environment.
type Paths struct {
	Home    string // PPOLY_HOME
	Library string // the module that cells import
	Go      string // the go command
}

// A Site is this machine as one copy of the library sees it.
type Site struct {
	Paths
	kernel   string // PPOLY_KERNEL
	device   string // PPOLY_DEVICE
	progress io.Writer
	system   systemDirs
}

// Open reads the settings and finds the paths that known leaves empty. Slow steps report to progress.
func Open(known Paths, progress io.Writer) (*Site, error) {
	s := &Site{Paths: known, progress: progress, system: standardDirs}
	var err error
	if s.kernel, err = setting("PPOLY_KERNEL", "auto", "gonb", "builtin"); err != nil {
		return nil, err
	}
	if s.device, err = setting("PPOLY_DEVICE", "auto", "cpu", "cuda"); err != nil {
		return nil, err
	}
	if s.Home == "" {
		if s.Home, err = home.Dir(); err != nil {
			return nil, err
		}
	}
	if s.Library == "" {
		if s.Library, err = findLibrary(); err != nil {
			return nil, err
		}
	} else if !isLibrary(s.Library) {
		return nil, fmt.Errorf("the library is no longer in %s: run \"ppoly install\" from its new place", s.Library)
	}
	if !exists(s.Go) {
		if s.Go, err = exec.LookPath("go"); err != nil {
			return nil, fmt.Errorf("cells are compiled by Go, which must be installed: %w", err)
		}
	}
	return s, nil
}

// setting returns the value of an environment variable, whose default is the first of its choices.
func setting(name string, choices ...string) (string, error) {
	value := cmp.Or(os.Getenv(name), choices[0])
	if !slices.Contains(choices, value) {
		return "", fmt.Errorf("%s is %q, but must be one of %s", name, value, strings.Join(choices, ", "))
	}
	return value, nil
}

// findLibrary returns the clone that this program was built from, or else the one around the working folder.
func findLibrary() (string, error) {
	_, source, _, _ := runtime.Caller(0)
	working, _ := os.Getwd()
	for _, dir := range []string{source, working} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if isLibrary(dir) {
				return filepath.EvalSymlinks(dir)
			}
		}
	}
	return "", errors.New("cannot find the library's source: run ppoly inside a clone of " + modulePath)
}

func isLibrary(dir string) bool {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return err == nil && modfile.ModulePath(text) == modulePath
}

// shared names a file that serves every copy of the library.
func (s *Site) shared(elem ...string) string {
	return filepath.Join(s.Home, filepath.Join(elem...))
}

// own names a file that belongs to this copy of the library, so that two clones can share one home.
func (s *Site) own(elem ...string) string {
	return s.shared("clones", digest(s.Library), filepath.Join(elem...))
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:6])
}

func (s *Site) say(format string, args ...any) {
	fmt.Fprintf(s.progress, "ppoly: "+format+"\n", args...)
}
