package ppoly

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piecewisepoly/piecewise/internal/base/atomicfile"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
)

// Save writes f to a file in the form that the extension names, in any letter case:
//
//	.ppoly  the binary form of [Poly.MarshalBinary]: compact, checksummed and bit-exact
//	.json   the text of [Poly.MarshalJSON], also bit-exact
//	.npz    the arrays c and x of SciPy's PPoly, for PPoly(**numpy.load(path))
//
// SciPy stores powers, which cannot hold every function. If its values could be off by more than 1e-9 of f's size,
// Save returns an error of kind [ErrTooLarge]. After any error, a file that was at path is still whole.
func (f Poly) Save(path string) error {
	const op = "Save"
	var write func(op string, w io.Writer) error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ppoly":
		write = f.writeBinary
	case ".json":
		write = f.writeJSON
	case ".npz":
		write = f.writeNPZ
	default:
		return fault.New(op, fault.Invalid, "%q must end in .ppoly, .json or .npz (for SciPy)", path)
	}
	return Try(func() {
		fault.Check(op, atomicfile.Write(path, func(w io.Writer) error { return write(op, w) }))
	})
}

// Load reads a file that [Poly.Save] wrote, JSON that [Poly.UnmarshalJSON] accepts, or an archive from NumPy's savez
// or savez_compressed that holds the arrays c and x of a SciPy PPoly. It goes by the content, not by the name.
// A file that is cut short, altered or of another format gives an error of kind [ErrDamaged].
func Load(path string) (Poly, error) {
	const op = "Load"
	file, err := os.Open(path)
	if err != nil {
		return Poly{}, fault.Wrap(op, err)
	}
	defer file.Close()
	f, err := decodeFile(file)
	if err != nil {
		return Poly{}, fault.Wrap(op, fmt.Errorf("%s: %w", path, err))
	}
	return f, nil
}

// decodeFile looks at the start of a file first, so that a large one of another format is refused unread.
func decodeFile(file *os.File) (Poly, error) {
	info, err := file.Stat()
	if err != nil {
		return Poly{}, err
	}
	head, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil {
		return Poly{}, err
	}
	isBinary := bytes.HasPrefix(head, []byte(binaryMagic))
	switch {
	case len(head) == 0:
		return Poly{}, fault.Cause(fault.Damaged, "the file is empty")
	case bytes.HasPrefix(head, []byte(zipMagic)):
		return decodeNPZ(file, info.Size())
	case bytes.HasPrefix(head, []byte(npyMagic)):
		return Poly{}, fault.Cause(fault.Damaged, "this is a single NumPy array; %s", savezHint)
	case !isBinary && !bytes.HasPrefix(bytes.TrimSpace(plainText(head)), []byte("{")):
		return Poly{}, fault.Cause(fault.Damaged, "it starts with %q, which is not the binary form, a JSON object or an .npz archive",
			head[:min(len(head), 16)])
	}
	if err := limit.Values(int(info.Size()/8), 1); err != nil {
		return Poly{}, err
	}
	if isBinary && info.Mode().IsRegular() { // a pipe's size is not known
		return decodeBinary(io.MultiReader(bytes.NewReader(head), file), int(info.Size()))
	}
	data := bytes.NewBuffer(head)
	data.Grow(int(info.Size()) + bytes.MinRead)
	if _, err := data.ReadFrom(file); err != nil {
		return Poly{}, err
	}
	if isBinary {
		return decodeBinary(data, data.Len())
	}
	return decodeJSON(plainText(data.Bytes()))
}

// plainText returns text as UTF-8 without a byte-order mark. The decoders replace bad bytes, and so cannot fail.
func plainText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// asDamaged blames the stored data for a constructor's error of one of these kinds.
func asDamaged(err error, kinds ...error) error {
	for _, kind := range kinds {
		if errors.Is(err, kind) {
			return fault.Cause(fault.Damaged, "%s", strings.TrimPrefix(err.Error(), kind.Error()+": "))
		}
	}
	return err
}
