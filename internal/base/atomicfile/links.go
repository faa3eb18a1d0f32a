package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is more than any system follows.
const maxLinks = 255

// followLinks returns the file that opening path would write to. Unlike with filepath.EvalSymlinks, it need not exist.
func followLinks(path string) (string, error) {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(folder + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil //nolint:nilerr // a new file
		}
		if path, err = os.Readlink(path); err != nil {
			return "", err
		}
		if !filepath.IsAbs(path) {
			// filepath.Join would cancel a ".." against a folder that may be a link itself.
			path = folder + string(filepath.Separator) + path
		}
	}
	return "", errors.New("too many links")
}
