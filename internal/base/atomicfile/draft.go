package atomicfile

import (
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

// A draft is the hidden file that a write fills and then renames. Its name holds the machine and a random part.
var draftName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.ppoly-[0-9a-f]{8}-[A-Z2-7]{26,}\.draft$`) })

var localPrefix = sync.OnceValue(func() string {
	host, _ := os.Hostname()
	return fmt.Sprintf(".ppoly-%08x-", crc32.ChecksumIEEE([]byte(host)))
})

// newDraft returns an empty draft, which no other write removes while it is open.
func newDraft(folder string) (*os.File, error) {
	for {
		// os.CreateTemp would ignore the umask and make the file private.
		file, err := os.OpenFile(filepath.Join(folder, localPrefix()+rand.Text()+".draft"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil || claim(file) {
			return file, err
		}
		discard(file)
	}
}

func discard(draft *os.File) {
	_ = draft.Close()
	_ = os.Remove(draft.Name())
}

const (
	// Another machine's locks may not show here, so its draft must also have been idle for this long.
	foreignIdle = 24 * time.Hour
	// A folder with this many files is listed only once in a while, or filling it would take quadratic time.
	crowded      = 256
	crowdedPause = time.Minute
)

// crowdedFolders holds the time at which each was last listed.
var crowdedFolders sync.Map

// removeAbandonedDrafts removes what killed writes left in a folder. A failure here must not stop a write.
func removeAbandonedDrafts(folder string) {
	if listed, ok := crowdedFolders.Load(folder); ok && time.Since(listed.(time.Time)) < crowdedPause {
		return
	}
	entries, _ := os.ReadDir(folder)
	if len(entries) >= crowded {
		crowdedFolders.Store(folder, time.Now())
	}
	for _, entry := range entries {
		name := entry.Name()
		if !entry.Type().IsRegular() || !draftName().MatchString(name) {
			continue
		}
		if path := filepath.Join(folder, name); strings.HasPrefix(name, localPrefix()) || idleFor(path, foreignIdle) {
			removeUnclaimed(path)
		}
	}
}

func idleFor(path string, duration time.Duration) bool {
	info, err := os.Lstat(path)
	return err == nil && time.Since(info.ModTime()) > duration
}
