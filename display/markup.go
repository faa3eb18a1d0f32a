package display

import (
	"cmp"

	"github.com/piecewisepoly/piecewise/internal/notebook/pipe"
)

const (
	mimeText  = "text/plain"
	mimeHTML  = "text/html"
	mimeLaTeX = "text/latex"
	mimePNG   = "image/png"
)

// Markup is one output in up to three forms, of which the viewer shows the richest that it can.
// HTML and LaTeX are passed on as they are, so escape any text that you put in them.
type Markup struct {
	Text  string
	HTML  string
	LaTeX string // a formula, in math mode and without delimiters
}

// String returns the text form: Text, or failing that the source of another form.
func (m Markup) String() string { return cmp.Or(m.Text, m.LaTeX, m.HTML) }

func (m Markup) message() pipe.Message {
	data := map[string]any{mimeText: m.String()}
	if m.HTML != "" {
		data[mimeHTML] = m.HTML
	}
	if m.LaTeX != "" {
		data[mimeLaTeX] = `$\displaystyle ` + m.LaTeX + `$`
	}
	return pipe.Message{Data: data}
}
