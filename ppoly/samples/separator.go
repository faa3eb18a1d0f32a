package samples

import (
	"slices"
	"strings"
)

// How much of a file's start decides its layout.
const (
	headRows   = 2000
	headBytes  = 1 << 20
	leastRows  = 16
	votingRows = 50
)

// head returns the first records from the line where the settings let the header or the data start. Its second result
// holds the last few of them that are no comments, which lie well below any title.
func head(text string, separator byte, s settings) (records, voters []record) {
	scan, size := scanner{rest: text, separator: separator}, 0
	for (len(voters) < leastRows || len(voters) < headRows && size < headBytes) && scan.next() {
		if s.last > 0 && scan.line > s.last {
			break
		}
		if scan.line < s.header {
			continue
		}
		r := scan.record
		r.cells = slices.Clone(r.cells)
		records = append(records, r)
		if !r.comment && r.line >= s.first && r.line > s.header {
			voters, size = append(voters, r), size+len(r.text)
		}
	}
	// Text below the rows has no vote, but is reported when the rows are read.
	for len(voters) > 0 && !strings.ContainsAny(voters[len(voters)-1].text, "0123456789") {
		voters = voters[:len(voters)-1]
	}
	return records, voters[max(len(voters)/2, len(voters)-votingRows):]
}

func count(records []record, holds func(*record) bool) (n int) {
	for i := range records {
		if holds(&records[i]) {
			n++
		}
	}
	return n
}

// findSeparator returns the first candidate that splits numbers off most rows. They are in the order of how unlikely
// they are to stand inside a cell.
func findSeparator(text string, s settings) byte {
	const candidates = "\t;|, "
	var votes [len(candidates)]int
	most := 0
	for i := range votes {
		_, voters := head(text, candidates[i], s)
		votes[i] = count(voters, func(r *record) bool { return r.filled() > 1 && r.hasNumber() })
		most = max(most, votes[i], count(voters, (*record).hasNumber))
	}
	for i, n := range votes {
		switch separator := candidates[i]; {
		case 2*n <= most, separator == ',' && commasAreDecimal(text, s):
		case separator == '\t' && tabsOnlyAlign(text, s):
			return ' '
		default:
			return separator
		}
	}
	// One column may still end in a separator. Failing that, a tab splits nothing.
	for _, separator := range []byte{'\t', ';', ','} {
		if _, voters := head(text, separator, s); 2*count(voters, (*record).hasNumber) > most {
			return separator
		}
	}
	return '\t'
}

// tabsOnlyAlign reports whether the header and the rows have equally many words, but not equally many tabs.
func tabsOnlyAlign(text string, s settings) bool {
	records, voters := head(text, ' ', s)
	if len(voters) == 0 {
		return false
	}
	last, uneven := voters[len(voters)-1], false
	for _, r := range slices.Backward(records) {
		if r.comment || r.line > last.line {
			continue
		}
		if len(r.cells) != len(last.cells) {
			return false
		}
		if uneven = uneven || strings.Count(r.text, "\t") != strings.Count(last.text, "\t"); !r.hasNumber() {
			break
		}
	}
	return uneven
}

// commasAreDecimal tells "1,5 2,5" from "run 1,5".
func commasAreDecimal(text string, s settings) bool {
	records, voters := head(text, ',', s)
	share := func(holds func(fields []string) bool) bool {
		return 2*count(voters, func(r *record) bool { return holds(cellsOf(r.text, ' ').cells) }) > len(voters)
	}
	isText := func(cell string) bool { return !isNumber(cell) }
	onlyInNumbers := share(func(fields []string) bool {
		return (len(fields) > 1 || s.decimal == ',') &&
			!slices.ContainsFunc(fields, func(cell string) bool { return strings.Contains(cell, ",") && isText(cell) })
	})
	if !onlyInNumbers {
		return false
	}
	width := voters[len(voters)-1].filled()
	hasHeader := count(records, func(r *record) bool { return r.filled() == width && !r.hasNumber() }) > 0
	if hasHeader && !spacesHaveHeader(records, voters) {
		return false
	}
	return !hasHeader || share(func(fields []string) bool { return len(fields) > 1 && !slices.ContainsFunc(fields, isText) })
}

// spacesHaveHeader tells "1,1 234" under "x,s y" from the same under "x,y". The records are split at commas.
func spacesHaveHeader(records, voters []record) bool {
	allNumbers := func(r *record) bool {
		return !slices.ContainsFunc(r.cells[:r.filled()], func(cell string) bool { return !isNumber(cell) })
	}
	words := func(r *record) int {
		return len(slices.DeleteFunc(strings.Fields(r.text), func(word string) bool { return strings.IndexAny(word, "([#%") == 0 }))
	}
	// Where commas give a sound table too, a line with no comma is more likely its title.
	width, sound := words(&voters[len(voters)-1]), 2*count(voters, allNumbers) > len(voters)
	return count(records, func(r *record) bool { return (r.filled() > 1 || !sound) && !r.hasNumber() && words(r) == width }) > 0
}
