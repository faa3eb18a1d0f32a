package cell

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"
)

// addCommand takes in one `%` or `!` command, its continuation lines joined.
func (c *Cell) addCommand(text string, opensMain bool) error {
	body := strings.TrimLeft(text[1:], " \t")
	switch {
	case body == "":
		return errors.New("the command is empty")
	case text[0] == '!' && body[0] == '*':
		return needsGoNB("!*")
	case text[0] == '!':
		c.Commands = append(c.Commands, Shell{body})
		return nil
	case strings.ContainsFunc(body, func(r rune) bool { return r >= utf8.RuneSelf }):
		return errors.New("GoNB garbles characters outside ASCII in a % command")
	}
	words, err := splitWords(body)
	if err != nil {
		return err
	}
	name, args := words[0], words[1:]
	switch {
	case opensMain:
		c.args = args
	case name == "test":
		c.isTest, c.HasCode, c.args = true, true, args
	case name == "reset" && len(args) == 0:
		c.Commands = append(c.Commands, Reset{})
	case name == "env":
		env, err := parseEnv(args)
		c.Commands = append(c.Commands, env)
		return err
	default:
		return needsGoNB(strconv.Quote(text))
	}
	return nil
}

func parseEnv(args []string) (Env, error) {
	if len(args) == 2 {
		return Env{args[0], args[1]}, nil
	}
	if len(args) == 1 {
		if name, value, ok := strings.Cut(args[0], "="); ok && len(name) > 1 {
			return Env{name, value}, nil
		}
	}
	return Env{}, errors.New(`write %env NAME value or, for a name of two letters or more, %env NAME=value; put a value with spaces in "quotes"`)
}

// splitWords splits at blanks outside double quotes. Inside them, \n and \t are a newline and a tab,
// and a backslash before any other character stands for that character.
func splitWords(text string) ([]string, error) {
	var words []string
	for text = strings.TrimLeft(text, " \t"); text != ""; text = strings.TrimLeft(text, " \t") {
		var word []byte
		quoted := false
		for ; text != "" && (quoted || text[0] != ' ' && text[0] != '\t'); text = text[1:] {
			switch {
			case text[0] == '"':
				quoted = !quoted
			case quoted && text[0] == '\\' && len(text) > 1:
				text = text[1:]
				word = append(word, unescape(text[0]))
			default:
				word = append(word, text[0])
			}
		}
		if quoted {
			return nil, errors.New("a quote is not closed")
		}
		words = append(words, string(word))
	}
	return words, nil
}

func unescape(c byte) byte {
	if i := strings.IndexByte("nt", c); i >= 0 {
		return "\n\t"[i]
	}
	return c
}
