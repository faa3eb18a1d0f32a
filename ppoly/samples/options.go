package samples

import (
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// An Option states what the reader would otherwise work out from the file. Lines count from 1, as in an editor.
type Option func(*settings)

// settings holds zero for what is left to the reader.
type settings struct {
	separator, decimal  byte
	header, first, last int
	err                 error
}

// Separator sets what stands between cells: ',', ';', '\t', '|' or ':', or ' ' for any run of spaces and tabs.
func Separator(r rune) Option {
	return func(s *settings) {
		if s.separator = byte(r); !strings.ContainsRune(",;\t|: ", r) {
			s.err = fault.Cause(fault.Invalid, `the separator %q is not one of ',', ';', '\t', '|', ':' and ' '`, r)
		}
	}
}

// DecimalPoint says that 1.234 is a little over one, and that 1,234 is over a thousand.
func DecimalPoint() Option { return func(s *settings) { s.decimal = '.' } }

// DecimalComma says that 1,234 is a little over one, and that 1.234 is over a thousand.
func DecimalComma() Option { return func(s *settings) { s.decimal = ',' } }

// HeaderLine says which line holds the names of the columns, even if they are numbers. Lines above it are notes.
func HeaderLine(line int) Option {
	return func(s *settings) {
		if s.header = line; line < 1 {
			s.err = fault.Cause(fault.Invalid, "HeaderLine(%d): lines count from 1", line)
		}
	}
}

// DataLines says that the rows run from line first to line last, or to the end if last is 0. Other lines, apart from
// the header, are notes.
func DataLines(first, last int) Option {
	return func(s *settings) {
		if s.first, s.last = first, last; first < 1 || last != 0 && last < first {
			s.err = fault.Cause(fault.Invalid, "DataLines(%d, %d): lines count from 1, and the last is 0 or not before the first", first, last)
		}
	}
}

func settingsOf(opts []Option) (settings, error) {
	var s settings
	for _, set := range opts {
		if set != nil {
			set(&s)
		}
	}
	if s.err == nil && s.first > 0 && s.header >= s.first {
		s.err = fault.Cause(fault.Invalid, "the header, on line %d, must lie above the data, from line %d", s.header, s.first)
	}
	return s, s.err
}
