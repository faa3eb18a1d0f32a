// Package cell is the standby kernel's language: a subset of GoNB's, in which whatever is accepted means the same.
// Where GoNB would quietly change the meaning of Go code, the cell is refused.
package cell

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"regexp"
	"strings"
)

// Cell is the text of a notebook cell, parted into commands and Go code.
type Cell struct {
	// Commands run in order, before the Go code wherever they stand.
	Commands []Command
	// HasCode tells whether there is a program to build and run.
	HasCode bool

	name   string
	source string // the Go code, on the lines that it has in the cell
	isTest bool
	args   []string
}

// Command is a Shell, an Env or a Reset.
type Command interface{ command() }

type (
	// Shell is `!script`.
	Shell struct{ Script string }
	// Env is `%env Name Value`.
	Env struct{ Name, Value string }
	// Reset is `%reset`.
	Reset struct{}
)

func (Shell) command() {}
func (Env) command()   {}
func (Reset) command() {}

var (
	mainMarker    = regexp.MustCompile(`^%%([ \t]|$)`)
	packageClause = regexp.MustCompile(`^package[ \t]+\w+\s*(//.*)?$`)
	// GoNB acts on these even in the middle of a continued command.
	startsMain = regexp.MustCompile(`^%(%([ \t]|$)|main|exec)`)
)

// Split parts a cell. Positions in errors, and in the program's own, are given as name:line.
func Split(name, text string) (*Cell, error) {
	c := &Cell{name: name}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "//gonb:") {
			return nil, c.errorAt(i+1, needsGoNB("the //gonb: prefix"))
		}
	}
	if line, err := QuotedCommand(text); err != nil {
		return nil, c.errorAt(line, err)
	}
	code := make([]string, len(lines))
	quoted := quotedLines(lines)
	hasMain := false
	for i := 0; i < len(lines); i++ {
		line, number := lines[i], i+1
		switch {
		case strings.HasPrefix(line, "package"):
			if quoted[i] || !packageClause.MatchString(line) {
				return nil, c.errorAt(number, errors.New(`GoNB drops every line that starts with "package": indent this one`))
			}
			c.HasCode = true
		case !isCommand(line):
			code[i] = line
			c.HasCode = c.HasCode || strings.TrimSpace(line) != ""
		default:
			if mainMarker.MatchString(line) {
				if hasMain {
					return nil, c.errorAt(number, errors.New("a cell has only one %%"))
				}
				code[i], hasMain = "func main() { flag.Parse()", true
			}
			command, last, err := joinContinued(lines, i)
			if err == nil {
				err = c.addCommand(command, code[i] != "")
			}
			if err != nil {
				return nil, c.errorAt(number, err)
			}
			i = last
		}
	}
	c.source = strings.Join(code, "\n")
	if hasMain {
		c.source += "\n}"
	}
	return c, nil
}

// QuotedCommand finds the first line of a raw string or block comment that GoNB would cut out and run.
func QuotedCommand(text string) (line int, err error) {
	lines := strings.Split(text, "\n")
	for i, quoted := range quotedLines(lines) {
		if quoted && isCommand(lines[i]) {
			return i + 1, fmt.Errorf("GoNB takes a line that starts with %c for a command, even in a string or comment: indent it", lines[i][0])
		}
	}
	return 0, nil
}

func isCommand(line string) bool {
	return len(line) > 1 && (line[0] == '%' || line[0] == '!')
}

// quotedLines marks the lines that begin inside a raw string or a block comment.
// Commands are not Go, so a backquote or a /* in one opens nothing.
func quotedLines(lines []string) []bool {
	quoted := make([]bool, len(lines))
	open := "" // the ` or /* in force
	for i := 0; i < len(lines); i++ {
		quoted[i] = open != ""
		if open == "" && isCommand(lines[i]) {
			_, i, _ = joinContinued(lines, i)
			continue
		}
		text := []byte(open + " " + lines[i])
		var s scanner.Scanner
		open = ""
		s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, func(_ token.Position, msg string) {
			switch msg {
			case "raw string literal not terminated":
				open = "`"
			case "comment not terminated":
				open = "/*"
			}
		}, 0)
		for tok := token.ILLEGAL; tok != token.EOF; {
			_, tok, _ = s.Scan()
		}
	}
	return quoted
}

// joinContinued joins lines[first] with the lines that trailing backslashes tie to it.
func joinContinued(lines []string, first int) (command string, last int, err error) {
	var b strings.Builder
	for last = first; ; last++ {
		if last > first && startsMain.MatchString(lines[last]) {
			err = fmt.Errorf("GoNB starts main at %q, even in a continued command", lines[last])
		}
		part, continued := strings.CutSuffix(lines[last], `\`)
		b.WriteString(part)
		if continued {
			b.WriteByte(' ')
		}
		if !continued || last == len(lines)-1 {
			return b.String(), last, err
		}
	}
}

func (c *Cell) errorAt(line int, err error) error {
	return fmt.Errorf("%s:%d: %w", c.name, line, err)
}

func needsGoNB(feature string) error {
	return fmt.Errorf("the standby kernel does not support %s. For the full cell language use GoNB: `ppoly doctor` says why it is not in use", feature)
}
