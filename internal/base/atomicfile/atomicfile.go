// Package atomicfile replaces files so that a failure leaves the old one whole.
package atomicfile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Write replaces the file at path with what write produces. An existing file keeps its permissions,
// and a symbolic link keeps pointing at it, or at the new file. It also clears the folder of what killed writes left.
func Write(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(path, err)
	}
	if old != nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	target, err := followLinks(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	removeAbandonedDrafts(filepath.Dir(target))
	draft, err := newDraft(filepath.Dir(target))
	if err != nil {
		return cannotWrite(path, err)
	}
	defer discard(draft)
	if old != nil {
		if err := draft.Chmod(old.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	buffered := bufio.NewWriterSize(draft, 1<<16)
	if err := write(buffered); err != nil {
		return err
	}
	if err := errors.Join(buffered.Flush(), draft.Sync()); err != nil {
		return cannotWrite(path, err)
	}
	return publish(draft, target)
}

// cannotWrite names the caller's path in place of the one that the system names, which may be the draft's.
func cannotWrite(path string, err error) error {
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
