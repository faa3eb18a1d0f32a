package samples

import (
	"regexp"
	"slices"
	"strings"
)

var (
	wideGap = regexp.MustCompile(`\s{2,}|\t`)
	// unit matches anything in brackets, and products of common units.
	unit = regexp.MustCompile(strings.ReplaceAll(`^([(\[].*[)\]]|(1/)?UNIT([ */·.]UNIT)*)$`, "UNIT",
		`([pnuµμ\x{fffd}mcdhkMG]?(s|m|g|A|K|V|W|J|N|C|F|H|T|S|L|l|Ω|Hz|Pa|bar|mol|M|eV|rad|Wh|Ah|Nm|[Oo]hm)|[°\x{fffd}][CF]?|%|Å|h|d|`+
			`(?i:min|hr|sec|deg ?[CF]?|dB[mV]?|rpm|pp[mb]|psi|ft|in|lb|cps|a\.?u\.?|USD|EUR|`+
			`(milli|micro|kilo)?(second|minute|hour|day|year|volt|amp|ampere|watt|meter|metre|gram|degree|count|unit)s?|kelvin|celsius|percent))`+
			`(\^?-?\d|[²³])?`))
)

// isUnit leaves out what only looks like one: N/A, and an accountant's negative number in brackets.
func isUnit(cell string) bool {
	return unit.MatchString(cell) && !missingValue.MatchString(cell) && !isNumber(strings.Trim(cell, "()"))
}

// isUnits is strict, since a row of other words under the header may be a damaged row.
func isUnits(r record) bool {
	some := false
	for _, cell := range r.cells {
		if isUnit(cell) {
			some = true
		} else if cell != "" && cell != "-" {
			return false
		}
	}
	return some
}

// asHeading keeps together the names that hold a space, as "Time (s)" does, in a file that spaces separate.
func (l *layout) asHeading(r record) record {
	if l.separator != ' ' || len(r.cells) <= l.width {
		return r
	}
	if cells := wideGap.Split(strings.Trim(r.text, "#% \t"), -1); len(cells) == l.width {
		r.cells = cells
		return r
	}
	var cells []string
	for i, cell := range r.cells {
		if i > 0 && strings.IndexAny(cell, "([") == 0 && strings.IndexAny(r.cells[i-1], "([") != 0 {
			cells[len(cells)-1] += " " + cell
		} else {
			cells = append(cells, cell)
		}
	}
	r.cells = cells
	return r
}

// mayBeHeader takes a line with too few names too, where cells cannot be words of a title: the rows then fail to fit
// it, as they should if unquoted commas have split their numbers.
func (l *layout) mayBeHeader(r *record) bool {
	if l.mayBeData(r) || l.isRule(r) {
		return false
	}
	if l.separator == ' ' || r.comment || l.first > 0 {
		return r.filled() == l.width || !r.comment && l.separator != ' ' && r.filled() > l.width
	}
	return r.filled() >= min(2, l.width)
}

// findHeader takes the nearest line of names above the first complete row. A comment serves if there is no other.
func (l *layout) findHeader(above []record) {
	var plain, all []record
	for _, r := range above {
		if r = l.asHeading(r); l.mayBeHeader(&r) {
			if all = append(all, r); !r.comment {
				plain = append(plain, r)
			}
		}
	}
	if len(plain) == 0 || len(plain) == 1 && isUnits(plain[0]) && all[len(all)-1].line == plain[0].line {
		plain = all
	}
	if len(plain) == 0 {
		return
	}
	l.names, plain = plain[len(plain)-1], plain[:len(plain)-1]
	if n := len(plain); n > 0 && isUnits(l.names) && plain[n-1].line >= l.names.line-2 {
		l.names, l.units, plain = plain[n-1], l.names, plain[:n-1]
	}
	if n := len(plain); n > 0 && l.first == 0 && l.couldHead(&plain[n-1], above) {
		l.rival = plain[n-1]
	}
	if l.names.comment && slices.ContainsFunc(above, func(r record) bool { return r.line < l.names.line && l.mayBeData(&r) }) {
		l.names, l.units = record{}, record{} // a comment among the rows
	}
}

// couldHead reports whether r could be the header, with the chosen names as a row under it. An empty line, or a line of
// another shape, sets a title apart.
func (l *layout) couldHead(r *record, above []record) bool {
	between := count(above, func(row *record) bool {
		return row.line > r.line && row.line < l.names.line && row.filled() == r.filled()
	})
	return !r.comment && (r.filled() == l.names.filled() || r.filled() == l.width) && between == l.names.line-r.line-1
}
