package setup

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// CopyTutorials adds to dir the tutorials that it lacks, and returns the name of the first.
func (s *Site) CopyTutorials(ctx context.Context, dir string) (string, error) {
	source := filepath.Join(s.Library, "notebooks")
	names, _ := fs.Glob(os.DirFS(source), "*.ipynb")
	if len(names) == 0 {
		return "", fmt.Errorf("%s holds no tutorials", source)
	}
	return names[0], s.locked(ctx, "tutorials", func() error {
		for _, name := range names {
			if path := filepath.Join(dir, name); !exists(path) {
				if err := copyFile(path, filepath.Join(source, name)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
