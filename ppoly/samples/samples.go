// Package samples reads columns of numbers from CSV files, as spreadsheets and instruments save them.
//
//	var data = ppoly.Must(samples.ReadXY("run.csv", "time", "voltage"))
//
// It finds the separator, the decimal mark and the header by itself. Where a file can be read in two ways it returns an
// error that names the line and the [Option] that settles it. It never leaves out a row of data.
//
// Errors are of type *ppoly.Error: of kind ppoly.ErrDamaged for a fault in the file, and ppoly.ErrInvalid for a column
// that does not exist or a question that needs an option.
package samples

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/limit"
)

// XY holds two columns of equal length. It is also a plotter.XYer of gonum/plot.
type XY struct{ X, Y []float64 }

// Len returns the number of samples.
func (s XY) Len() int { return len(s.X) }

// XY returns sample i.
func (s XY) XY(i int) (x, y float64) { return s.X[i], s.Y[i] }

// ReadXY reads two columns of a file. Each is given as for [Table.Column], by its name or by its number from 1.
func ReadXY(path string, x, y any, opts ...Option) (XY, error) {
	const op = "samples.ReadXY"
	return fault.Try(op, func() XY { return readFile(op, path, opts).xy(op, x, y) })
}

// ReadFile is [Read] for the file at path.
func ReadFile(path string, opts ...Option) (*Table, error) {
	const op = "samples.ReadFile"
	return fault.Try(op, func() *Table { return readFile(op, path, opts) })
}

func readFile(op, path string, opts []Option) *Table {
	file, err := os.Open(path)
	fault.Check(op, err)
	defer file.Close()
	info, err := file.Stat()
	fault.Check(op, err)
	t, err := read(file, info.Size(), settingsOf(op, path, opts))
	if err != nil {
		fault.Check(op, inFile(path, err))
	}
	t.path = path
	return t
}

// Read reads a table from text in UTF-8, or in UTF-16 with a byte-order mark. A cell that is not a number is an error
// only when its column is asked for, so a table may have columns of dates or notes.
func Read(r io.Reader, opts ...Option) (*Table, error) {
	const op = "samples.Read"
	return fault.Try(op, func() *Table {
		if r == nil {
			panic(fault.New(op, fault.Invalid, "the reader is nil"))
		}
		t, err := read(r, 0, settingsOf(op, "", opts))
		fault.Check(op, err)
		return t
	})
}

func read(r io.Reader, size int64, s settings) (*Table, error) {
	text, err := readText(r, size)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(text, s)
	if err != nil {
		return nil, err
	}
	return l.readRows(text)
}

// readText returns all of r, whose size is given if it is known.
func readText(r io.Reader, size int64) (string, error) {
	// A cell of two bytes becomes a number of eight, in a slice that grows.
	most := limit.Memory() / 32
	var text strings.Builder
	if size <= most {
		text.Grow(int(size))
		decoded := transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
		if _, err := io.Copy(&text, io.LimitReader(decoded, most+1)); err != nil {
			return "", err
		}
	}
	if max(size, int64(text.Len())) > most {
		return "", fault.Cause(fault.TooLarge, "the text is longer than %s, 1/32 of this machine's memory", limit.Bytes(float64(most)))
	}
	if strings.Contains(text.String(), "\x00") {
		return "", fault.Cause(fault.Damaged, "it holds zero bytes, as a workbook or an archive does; save it as CSV in UTF-8")
	}
	return text.String(), nil
}

func inFile(path string, err error) error {
	if path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
