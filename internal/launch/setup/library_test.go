//go:build unix

package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"
)

func sourceWith(code string) fs.FS {
	return fstest.MapFS{"go.mod": {Data: []byte("module " + modulePath)}, "new/new.go": {Data: []byte(code)}}
}

func TestEachVersionOfTheSourceIsUnpackedOnce(t *testing.T) {
	m := newMachine(t)
	m.write("home/library/staging/left-by-an-interruption", "")
	dirs := make([]string, 6)
	var group sync.WaitGroup
	for i := range dirs {
		site := m.site()
		group.Go(func() {
			var err error
			if dirs[i], err = site.unpackLibrary(sourceWith([]string{"old", "new"}[i%2])); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	for i, dir := range dirs {
		code, _ := os.ReadFile(filepath.Join(dir, "new/new.go"))
		entries, _ := os.ReadDir(dir)
		if string(code) != []string{"old", "new"}[i%2] || dir != dirs[i%2] || len(entries) != 2 {
			t.Errorf("%s holds %v, with the code %q", dir, entries, code)
		}
	}
}

func TestAKernelOutlivesItsClone(t *testing.T) {
	m := newMachine(t)
	site, err := Open(Paths{Library: m.path("deleted")}, sourceWith("code"), &m.log)
	must(t, err)
	wantText(t, site.Library, m.path("home/library"))
	wantText(t, &m.log, "no longer in "+m.path("deleted"))
}
