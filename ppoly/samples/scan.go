package samples

import (
	"slices"
	"strings"
)

// record is one row of cells. It spans lines only where a quoted cell does.
type record struct {
	line    int
	text    string
	cells   []string // without quotes and surrounding space; those of a comment lack its mark
	comment bool
	folded  bool // a cell holds a line break
}

// filled returns the number of cells up to the last that is not empty.
func (r *record) filled() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r *record) hasNumber() bool { return slices.ContainsFunc(r.cells, isNumber) }

// scanner splits text into records. Package encoding/csv cannot split at runs of spaces, and either refuses a stray
// quote or lets it swallow the rows below; here a quote that does not enclose a cell is just text.
type scanner struct {
	rest      string
	separator byte // ' ' stands for runs of spaces and tabs
	lines     int  // how many have been read
	record
}

// next moves to the next record that is not empty. It reuses the slice of cells.
func (s *scanner) next() bool {
	for s.rest != "" {
		s.line = s.lines + 1
		length := s.scanComment()
		if !s.comment {
			length = s.split(s.rest)
		}
		s.text, s.rest = s.rest[:length], s.rest[length:]
		s.rest = strings.TrimPrefix(strings.TrimPrefix(s.rest, "\r"), "\n")
		s.lines++
		if s.folded = strings.ContainsAny(s.text, "\r\n"); s.folded {
			s.lines += strings.Count(s.text, "\n") + strings.Count(s.text, "\r") - strings.Count(s.text, "\r\n")
		}
		if s.filled() > 0 {
			return true
		}
	}
	return false
}

// scanComment returns the length of the next line, if that is a comment. Rows may also start with #, as in "#N/A,3"
// and "#12,0.5", so a comment that holds a number needs a space after its mark.
func (s *scanner) scanComment() int {
	s.comment = false
	start := strings.TrimLeft(s.rest, " \t")
	if !strings.HasPrefix(start, "#") && !strings.HasPrefix(start, "%") && !strings.HasPrefix(start, "//") {
		return 0
	}
	line := s.rest
	if end := strings.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	marked := strings.TrimLeft(line, " \t")
	body := strings.TrimLeft(marked, marked[:1])
	s.split(marked)
	spaced := strings.HasPrefix(body, " ") || s.separator != '\t' && strings.HasPrefix(body, "\t")
	// A spreadsheet fills a cell with marks where it cannot show the value.
	banner := strings.Trim(s.cells[0], "#") == "" && !slices.ContainsFunc(s.cells[1:], missingValue.MatchString)
	if s.comment = spaced || !s.hasNumber() && (banner || !missingValue.MatchString(s.cells[0])); s.comment {
		s.split(body)
	}
	return len(line)
}

// split fills the cells from the record at the start of text, and returns its length.
func (s *scanner) split(text string) int {
	s.cells = s.cells[:0]
	for at := 0; ; at++ {
		at = s.skipSpace(text, at)
		if s.separator == ' ' && endsLine(text, at) {
			return at
		}
		cell, end := s.quoted(text, at)
		if end == at {
			for !s.endsCell(text, end) {
				end++
			}
			cell = text[at:end]
		}
		s.cells = append(s.cells, strings.TrimSpace(cell))
		if at = end; endsLine(text, at) {
			return at
		}
	}
}

// quoted returns the quoted cell at text[at:] and its end, or an end of at if there is none.
func (s *scanner) quoted(text string, at int) (cell string, end int) {
	if !strings.HasPrefix(text[at:], `"`) {
		return "", at
	}
	for end = at + 1; ; end++ {
		n := strings.IndexByte(text[end:], '"')
		if n < 0 {
			return "", at
		}
		if end += n + 1; !strings.HasPrefix(text[end:], `"`) {
			break
		}
	}
	cell = text[at+1 : end-1]
	if s.separator != ' ' {
		end = s.skipSpace(text, end)
	}
	if !s.endsCell(text, end) {
		return "", at
	}
	return strings.ReplaceAll(cell, `""`, `"`), end
}

func (s *scanner) skipSpace(text string, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t' && s.separator != '\t') {
		at++
	}
	return at
}

func (s *scanner) endsCell(text string, at int) bool {
	return endsLine(text, at) || text[at] == s.separator || s.separator == ' ' && text[at] == '\t'
}

func endsLine(text string, at int) bool {
	return at == len(text) || text[at] == '\n' || text[at] == '\r'
}

// cellsOf splits one line.
func cellsOf(line string, separator byte) record {
	s := scanner{separator: separator}
	s.split(line)
	return s.record
}
