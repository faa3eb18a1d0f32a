// Command refresh executes tutorials and stores their outputs, in a small form that a code-hosting site shows.
// Run it in the repository's root, on all the tutorials or on the ones named:
//
//	go run ./scripts/refresh [NOTEBOOK...]
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
)

func main() {
	log.SetFlags(0)
	paths := os.Args[1:]
	if len(paths) == 0 {
		paths, _ = filepath.Glob("notebooks/[0-9][0-9]-*.ipynb")
	}
	if len(paths) == 0 {
		log.Fatal("no tutorials in notebooks/: run this in the repository's root")
	}
	var failures []error
	for _, path := range paths {
		if err := refresh(path); err != nil {
			failures = append(failures, fmt.Errorf("%s is unchanged: %w", path, err))
		}
	}
	if len(failures) > 0 {
		log.Fatal(errors.Join(failures...))
	}
}

func refresh(path string) error {
	executed, err := execute(path)
	if err != nil {
		return err
	}
	stored, err := slim(executed)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d KiB\n", path, len(stored)>>10)
	return atomicfile.WriteBytes(path, stored)
}

// execute runs a copy in an empty folder, so that what a tutorial saves stays out of the repository.
func execute(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "ppoly-refresh-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	copied := filepath.Join(dir, filepath.Base(path))
	if err := os.WriteFile(copied, content, 0o666); err != nil {
		return nil, err
	}
	run := exec.Command("go", "run", "./cmd/ppoly", "run", copied, "-o", copied)
	// One kernel and one device, so that the outputs do not depend on who refreshes them.
	run.Env = append(os.Environ(), "PPOLY_KERNEL=builtin", "PPOLY_DEVICE=cpu")
	if said, err := run.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, said)
	}
	return os.ReadFile(copied)
}
