package samples

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
)

// Table holds the columns of a file, in the file's order of rows. It never changes, so goroutines may share it.
type Table struct {
	path                string
	rows                int
	columns             []column
	names, units, notes []string
	header, rival       int // the header's line, and the line of another that could be it; 0 for none
}

func newTable(l *layout) *Table {
	width := max(l.width, min(l.padded, l.numeric[len(l.numeric)-1]+1))
	// Copies let the file's text be freed.
	cellsIn := func(r record) []string {
		if r.line == 0 {
			return nil
		}
		cells := make([]string, width)
		for i, cell := range r.cells[:min(width, len(r.cells))] {
			cells[i] = strings.Clone(cell)
		}
		return cells
	}
	t := &Table{columns: make([]column, width), names: cellsIn(l.names), units: cellsIn(l.units), header: l.names.line, rival: l.rival.line}
	for i := range t.columns {
		t.columns[i] = column{label: fmt.Sprint("column ", i+1), unsure: map[marks]*unsureCells{}}
		if t.names != nil && t.names[i] != "" {
			t.columns[i].label += fmt.Sprintf(" (%.40q)", t.names[i])
		}
	}
	return t
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

// Names returns the header's name for each column, or nil if there is no header.
func (t *Table) Names() []string { return slices.Clone(t.names) }

// Units returns the cells of the row of units under the header, or nil if there is none.
func (t *Table) Units() []string { return slices.Clone(t.units) }

// Notes returns the titles and comments: every line with text that is not the header, the units or a row.
func (t *Table) Notes() []string { return slices.Clone(t.notes) }

// String tells in one line how the file was read.
func (t *Table) String() string {
	text := counted(t.rows, "row") + " in " + counted(len(t.columns), "column")
	if t.names != nil {
		text += " " + listed(t.names)
	}
	if t.units != nil {
		text += " with units " + listed(t.units)
	}
	if t.notes != nil {
		text += ", and " + counted(len(t.notes), "line") + " of notes"
	}
	return text
}

func listed(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return fmt.Sprintf("%.40q", names)
}

// Column returns a copy of a column's numbers. The key is an int, which counts from 1, or a name. Letter case and
// surrounding space do not matter in a name, and a unit in brackets may be left out: "time" finds "Time (s)".
// A cell that is empty or not a finite number is an error that gives its line and column.
func (t *Table) Column(key any) ([]float64, error) {
	const op = "samples.Column"
	return fault.Try(op, func() []float64 { return t.values(op, key) })
}

func (t *Table) values(op string, key any) []float64 {
	i, err := t.find(key)
	if err == nil {
		err = t.columns[i].err
	}
	if err != nil {
		fault.Check(op, inFile(t.path, err))
	}
	return slices.Clone(t.columns[i].values)
}

// XY returns two columns, each given as for [Table.Column].
func (t *Table) XY(x, y any) (pair XY, err error) {
	const op = "samples.XY"
	return fault.Try(op, func() XY { return t.xy(op, x, y) })
}

func (t *Table) xy(op string, x, y any) XY { return XY{t.values(op, x), t.values(op, y)} }

func (t *Table) find(key any) (int, error) {
	switch key := key.(type) {
	case string:
		return t.findName(key)
	case int:
		if key < 1 || key > len(t.columns) {
			return 0, fault.Cause(fault.Invalid, "no column %d: they count from 1 to %d", key, len(t.columns))
		}
		// A name from the header would have shown that it is one.
		if t.rival > 0 {
			return 0, fault.Cause(fault.Invalid, "line %d, %s, may be the header or a row that holds no number; %s",
				t.header, listed(t.names), t.rivalHint())
		}
		return key - 1, nil
	}
	return 0, fault.Cause(fault.Invalid, "a column is a string or an int, not %T", key)
}

func (t *Table) rivalHint() string {
	return fmt.Sprintf("pass samples.HeaderLine(%d) if it is the header, or samples.HeaderLine(%d) and samples.DataLines(%d, 0) to pass over it",
		t.header, t.rival, t.header+1)
}

// findName tries ever looser matches, so that "t" and "T" can name different columns.
func (t *Table) findName(name string) (int, error) {
	if t.names == nil {
		return 0, fault.Cause(fault.Invalid, "no column %q, as no line was taken for a header; give a number from 1 to %d, or pass samples.HeaderLine",
			name, len(t.columns))
	}
	tidy := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	bare := func(s string) string {
		if at := strings.IndexAny(s, "(["); at > 0 {
			s = s[:at]
		}
		return tidy(s)
	}
	name = tidy(name)
	for _, matches := range []func(i int) bool{
		func(i int) bool { return tidy(t.names[i]) == name },
		func(i int) bool { return strings.EqualFold(tidy(t.names[i]), name) },
		func(i int) bool { return bare(t.names[i]) == name },
		func(i int) bool { return strings.EqualFold(bare(t.names[i]), name) },
		// Under a title, a header such as "s,V" passes for units.
		func(i int) bool { return t.units != nil && strings.EqualFold(t.units[i], name) },
	} {
		var found []int
		for i := range t.names {
			if matches(i) {
				found = append(found, i)
			}
		}
		if len(found) > 1 {
			return 0, fault.Cause(fault.Invalid, "%q names both column %d and column %d; give the number", name, found[0]+1, found[1]+1)
		}
		if len(found) == 1 {
			return found[0], nil
		}
	}
	hint := ""
	if t.rival > 0 {
		hint = fmt.Sprintf(", but line %d may be a row that holds no number; %s", t.header, t.rivalHint())
	}
	return 0, fault.Cause(fault.Invalid, "no column %q: the header on line %d has %s%s", name, t.header, listed(t.names), hint)
}
