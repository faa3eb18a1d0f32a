package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// locked runs a step of the set-up while no other process runs it. The system drops the lock of a process that dies.
func (s *Site) locked(ctx context.Context, name string, step func() error) error {
	file, err := s.openLock(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := s.withProgress("waiting for another ppoly to finish with "+name, func() error { return acquire(ctx, file) }); err != nil {
		return fmt.Errorf("cannot lock %s: %w", file.Name(), err)
	}
	return step()
}

func (s *Site) openLock(name string) (file *os.File, err error) {
	if err = os.MkdirAll(s.shared("locks"), 0o777); err == nil {
		file, err = os.OpenFile(s.shared("locks", name), os.O_RDWR|os.O_CREATE, 0o666)
	}
	if err != nil {
		return nil, fmt.Errorf("PPOLY_HOME must be a writable folder: %w", err)
	}
	return file, nil
}

// acquire polls, since a blocking lock could not be interrupted.
func acquire(ctx context.Context, file *os.File) error {
	for {
		if err := tryLock(file); !errors.Is(err, errLockHeld) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
