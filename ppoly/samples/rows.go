package samples

import (
	"fmt"
	"math"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// column holds its numbers, or the reason why it has none.
type column struct {
	label  string // for messages
	values []float64
	err    error
	seen   spelling
	unsure map[marks]*unsureCells
}

// unsureCells are those that are spelt like 1,234 with one of the marks. They are held as decimals until settled.
type unsureCells struct {
	rows []int
	line int    // of the first
	text string // of the first
}

func (l *layout) readRows(text string) (*Table, error) {
	if l.names.line > 0 {
		l.width, l.padded = l.names.filled(), len(l.names.cells)
	}
	t := newTable(l)
	unbroken := len(t.columns) // the columns from here on have met a row that is too short for them
	for scan := (scanner{rest: text, separator: l.separator}); scan.next(); {
		r := &scan.record
		switch {
		case r.line == l.names.line || r.line == l.units.line:
			continue
		case r.comment || r.line < l.first || l.last > 0 && r.line > l.last || t.rows == 0 && l.isRule(r):
			t.notes = append(t.notes, strings.Clone(r.text))
			continue
		}
		if err := l.checkRow(r, t.rows); err != nil {
			return nil, err
		}
		for i := range unbroken {
			cell := ""
			if i < len(r.cells) {
				cell = r.cells[i]
			}
			if c := &t.columns[i]; c.err == nil && !c.add(cell, r.line, l.decimal) {
				c.values, c.err = nil, l.cellError(c, cell, r, t.rows)
			}
		}
		unbroken = min(unbroken, len(r.cells))
		t.rows++
	}
	var inFile marks
	for _, c := range t.columns {
		inFile |= c.seen.decimal
	}
	for i := range t.columns {
		t.columns[i].settle(inFile, l.separator)
	}
	return t, nil
}

// checkRow refuses a row whose cells may have slipped into other columns, or that hides other rows.
func (l *layout) checkRow(r *record, row int) error {
	if r.filled() > l.width && len(r.cells) > l.padded || len(r.cells) <= l.numeric[len(l.numeric)-1] {
		like, hint := "most rows have", l.hint(r, row)
		if l.names.line > 0 {
			like = fmt.Sprintf("the header on line %d has", l.names.line)
		}
		if l.separator == ',' && r.filled() > l.width {
			hint = "; a cell that holds a comma needs quotes"
		}
		if row == 0 && l.names.line > 0 && r.filled() > l.width {
			hint += fmt.Sprintf("; if line %d is a title, pass samples.DataLines(%d, 0)", l.names.line, r.line)
		}
		return fault.Cause(fault.Damaged, "line %d, column %d: the row %.60q has %s, but %s %d%s",
			r.line, min(r.filled(), l.width)+1, r.text, counted(r.filled(), "cell"), like, l.width, hint)
	}
	if !r.folded {
		return nil
	}
	complete := 0
	for line := range strings.FieldsFuncSeq(r.text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if part := cellsOf(line, l.separator); l.isComplete(&part) {
			complete++
		}
	}
	if complete > 1 {
		return fault.Cause(fault.Damaged, "line %d: a quote opens a cell that takes in the row below; remove or close it", r.line)
	}
	return nil
}

func (l *layout) cellError(c *column, cell string, r *record, row int) error {
	problem := fmt.Sprintf("%.40q is not a number", cell)
	switch {
	case cell == "":
		problem = "the cell is empty"
	case isNumber(cell):
		problem += fmt.Sprintf(" with the decimal mark %q", l.decimal)
	}
	return fault.Cause(fault.Damaged, "line %d, %s: %s%s", r.line, c.label, problem, l.hint(r, row))
}

// hint tells how to pass over a line that may be no row at all.
func (l *layout) hint(r *record, row int) string {
	switch {
	case row == 0 && !l.isComplete(r):
		return fmt.Sprintf("; if the rows start below, pass samples.DataLines(%d, 0) or samples.HeaderLine(%d)", r.line+1, r.line)
	case row > 0 && (!r.hasNumber() || r.cells[0] != "" && l.numeric[0] == 0 && !isNumber(r.cells[0])):
		return fmt.Sprintf("; if the rows end above, pass samples.DataLines(%d, %d), and if they start below, samples.HeaderLine(%d)",
			l.first, r.line-1, r.line)
	}
	return ""
}

// add appends a cell's value, and reports whether it has one.
func (c *column) add(cell string, line int, decimal byte) bool {
	value, s, ok := parseNumber(cell, decimal)
	if !ok {
		return false
	}
	if s.unsure != 0 {
		if c.unsure[s.unsure] == nil {
			c.unsure[s.unsure] = &unsureCells{line: line, text: cell}
		}
		cells := c.unsure[s.unsure]
		cells.rows = append(cells.rows, len(c.values))
	}
	c.seen.decimal |= s.decimal
	c.seen.grouping |= s.grouping
	c.values = append(c.values, value)
	return true
}

// settle decides what cells like 1,234 mean, given the decimal marks that the whole file shows. Only a column's own
// numbers can show that it groups thousands.
func (c *column) settle(inFile marks, separator byte) {
	for _, mark := range []marks{comma, point} {
		cells := c.unsure[mark]
		switch {
		case cells == nil || c.err != nil:
		case c.seen.decimal == mark, c.seen.decimal == 0 && inFile == mark:
		case mark == point && inFile == 0 && separator != ';':
		case c.seen.grouping == mark && c.seen.decimal != bothMarks:
			for _, row := range cells.rows {
				c.values[row] = math.Round(1000 * c.values[row])
			}
		default:
			withPoint, _, _ := parseWith(cells.text, '.')
			withComma, _, _ := parseWith(cells.text, ',')
			c.values, c.err = nil, fault.Cause(fault.Invalid, "line %d, %s: %q is ambiguous; pass samples.DecimalPoint() for %v, "+
				"or samples.DecimalComma() for %v", cells.line, c.label, cells.text, withPoint, withComma)
		}
	}
	c.unsure = nil
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
