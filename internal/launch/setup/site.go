// Package setup finds and installs what notebooks need: Jupyter, GoNB with its tools, and CUDA 12.
// Everything that it installs lies under PPOLY_HOME, and each step can be interrupted or run twice at once.
package setup

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/home"
)

// Paths are what a kernelspec records, as Jupyter may start the kernel in any folder and environment.
type Paths struct {
	Home    string // PPOLY_HOME
	Library string // the module that cells import
	Go      string // the go command
}

// A Site holds the paths and settings of one copy of the library on this machine.
type Site struct {
	Paths
	kernel   string // PPOLY_KERNEL
	device   string // PPOLY_DEVICE
	progress io.Writer
	system   systemDirs
}

// Open reads the settings and finds the paths that known leaves empty. Where there is no clone, source serves as the library.
// Slow steps report to progress.
func Open(known Paths, source fs.FS, progress io.Writer) (*Site, error) {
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
	if !exists(s.Go) {
		if s.Go, err = exec.LookPath("go"); err != nil {
			return nil, fmt.Errorf("cells are compiled by Go, which must be installed: %w", err)
		}
	}
	if s.Library != "" && !isLibrary(s.Library) {
		// The clone was moved or deleted after "ppoly install".
		s.say("the library is no longer in %s, so cells use the copy inside ppoly", s.Library)
		s.Library = ""
	} else if s.Library == "" {
		s.Library = findClone()
	}
	if s.Library == "" {
		s.Library, err = s.unpackLibrary(source)
	}
	return s, err
}

// setting returns the value of an environment variable, whose default is the first of its choices.
func setting(name string, choices ...string) (string, error) {
	value := cmp.Or(os.Getenv(name), choices[0])
	if !slices.Contains(choices, value) {
		return "", fmt.Errorf("%s is %q, but must be one of %s", name, value, strings.Join(choices, ", "))
	}
	return value, nil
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
