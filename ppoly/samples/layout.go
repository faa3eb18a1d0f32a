package samples

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// layout says where a file's header and rows are, and what the rows look like.
type layout struct {
	settings
	width, padded int    // the cells of a usual row, without and with empty ones at its end
	numeric       []int  // the columns that usually hold numbers
	names, units  record // with line 0 if there is none
	rival         record // a line above the header that could be the header as well
}

func findLayout(text string, s settings) (*layout, error) {
	l := &layout{settings: s}
	if l.separator == 0 {
		l.separator = findSeparator(text, s)
	}
	records, voters := head(text, l.separator, s)
	if voters = slices.DeleteFunc(voters, func(r record) bool { return !r.hasNumber() }); len(voters) == 0 {
		if len(records) == 0 {
			return nil, fault.Cause(fault.Damaged, "there is no row to read")
		}
		last := records[len(records)-1]
		return nil, fault.Cause(fault.Damaged, "no row of numbers up to line %d, which is %.60q", last.line, last.text)
	}
	l.learnRows(voters)
	start := slices.IndexFunc(records, func(r record) bool {
		return !r.comment && r.line > s.header && r.line >= s.first && (s.first > 0 || r.line == voters[0].line || l.isComplete(&r))
	})
	above := records[:start]
	switch {
	case s.header == 0:
		l.findHeader(above)
	case records[0].line != s.header:
		return nil, fault.Cause(fault.Invalid, "HeaderLine(%d): that line is empty", s.header)
	default:
		l.names = l.asHeading(records[0])
		if len(above) > 1 && isUnits(l.asHeading(above[1])) {
			l.units = l.asHeading(above[1])
		}
	}
	if s.first > 0 {
		return l, nil
	}
	if l.names.line > 0 {
		l.first = max(l.names.line, l.units.line) + 1
		return l, nil
	}
	l.first = records[start].line
	return l, l.checkTitles(above, voters, s)
}

func (l *layout) learnRows(voters []record) {
	var widths, paddings, numbers []int
	for _, r := range voters {
		widths, paddings = append(widths, r.filled()), append(paddings, len(r.cells))
		numbers = append(numbers, make([]int, max(0, len(r.cells)-len(numbers)))...)
		for i, cell := range r.cells {
			if isNumber(cell) {
				numbers[i]++
			}
		}
	}
	median := func(values []int) int { return slices.Sorted(slices.Values(values))[(len(values)-1)/2] }
	l.width, l.padded = median(widths), median(paddings)
	most := slices.Max(numbers)
	for i, n := range numbers {
		if 2*n > most {
			l.numeric = append(l.numeric, i)
		}
	}
}

// numericCells returns r's cells in the columns that usually hold numbers, as far as it has them.
func (l *layout) numericCells(r *record) (cells []string) {
	for _, i := range l.numeric {
		if i >= len(r.cells) {
			break
		}
		cells = append(cells, r.cells[i])
	}
	return cells
}

func (l *layout) isComplete(r *record) bool {
	cells := l.numericCells(r)
	return len(cells) == len(l.numeric) && !slices.ContainsFunc(cells, func(cell string) bool { return !isNumber(cell) })
}

// mayBeData reports whether a line above the first complete row could be a damaged row.
func (l *layout) mayBeData(r *record) bool {
	cells := slices.DeleteFunc(l.numericCells(r), func(cell string) bool { return cell == "" })
	if r.comment || len(cells) == 0 || l.isRule(r) {
		return false
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return !missingValue.MatchString(cell) }) {
		return true
	}
	if l.separator == ' ' && len(r.cells) > l.width {
		cells = cells[:1] // a sentence may well hold a number
	}
	return slices.ContainsFunc(cells, func(cell string) bool {
		return isNumber(cell) || spoiltNumber.MatchString(cell) && !isUnit(cell)
	})
}

// isRule reports whether r is a line drawn across the table.
func (l *layout) isRule(r *record) bool {
	return (l.separator == ' ' && l.width > 1 || r.filled() < l.width) && strings.Trim(r.text, "-=_ \t") == "" &&
		len(r.cells[0]) >= 3
}

var splitDecimal = regexp.MustCompile(`^\s*[-+]?\d+,\d+\s*$`)

// checkTitles makes sure, in a file with no header, that the lines above the first complete row are titles.
func (l *layout) checkTitles(above, voters []record, given settings) error {
	for i := range above {
		if r := &above[i]; l.mayBeData(r) {
			column := l.numeric[slices.IndexFunc(l.numeric, func(i int) bool { return i >= len(r.cells) || !isNumber(r.cells[i]) })]
			cell := ""
			if column < len(r.cells) {
				cell = r.cells[column]
			}
			return fault.Cause(fault.Damaged, "line %d, column %d: %.40q is not a number; if that line is the header, pass samples.HeaderLine(%d), "+
				"and if it is a title, samples.DataLines(%d, 0)", r.line, column+1, cell, r.line, l.first)
		}
	}
	if n := len(above); n > 0 && !above[n-1].comment && above[n-1].line == l.first-1 && l.separator == ',' && cmp.Or(given.separator, given.decimal) == 0 &&
		count(voters, func(r *record) bool { return splitDecimal.MatchString(r.text) }) == len(voters) {
		return fault.Cause(fault.Invalid, "line %d: %q may be one number or two; pass samples.DecimalComma() or samples.Separator(',')",
			voters[0].line, voters[0].text)
	}
	return nil
}
