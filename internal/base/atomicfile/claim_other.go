//go:build !unix

package atomicfile

import (
	"os"
	"time"
)

// claim has nothing to do, since Windows does not remove a file that is open.
func claim(*os.File) bool { return true }

// removeUnclaimed spares a recent draft, whose writer may have just closed it in order to rename it.
func removeUnclaimed(path string) {
	if idleFor(path, time.Hour) {
		_ = os.Remove(path)
	}
}

func publish(draft *os.File, path string) error {
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
