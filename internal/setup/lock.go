package setup

import (
	"fmt"
	"os"
	"path/filepath"
)

// locked runs a step of the set-up while no other process runs it. The system drops the lock of a process that dies.
func (s *Site) locked(name string, step func() error) error {
	path := s.shared("locks", name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return fmt.Errorf("PPOLY_HOME must be a writable folder: %w", err)
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("PPOLY_HOME must be a writable folder: %w", err)
	}
	defer file.Close()
	if lockFile(file, false) != nil {
		s.say("waiting for another ppoly to finish with %s", name)
		if err := lockFile(file, true); err != nil {
			return fmt.Errorf("cannot lock %s: %w", path, err)
		}
	}
	return step()
}
