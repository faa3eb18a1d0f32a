//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// claim locks a new draft until it is closed or its process dies. It fails if another write, finding the draft not yet
// locked, took it for abandoned. Where the file system has no locks, no draft is ever taken for that.
func claim(draft *os.File) bool {
	if errors.Is(unix.Flock(int(draft.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		return false
	}
	_, err := os.Lstat(draft.Name())
	return !errors.Is(err, fs.ErrNotExist)
}

func removeUnclaimed(path string) {
	draft, err := os.OpenFile(path, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return
	}
	defer draft.Close()
	if unix.Flock(int(draft.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil {
		_ = os.Remove(path)
	}
}

// publish renames a draft while it is still open, and so locked.
func publish(draft *os.File, path string) error { return os.Rename(draft.Name(), path) }
