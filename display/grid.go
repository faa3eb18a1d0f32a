package display

import (
	"html"
	"strings"
	"unicode/utf8"
)

const (
	maxRows    = 12
	maxColumns = 10

	// elided stands for the indices that headAndTail leaves out.
	elided = -1
)

// headAndTail returns the indices below n, with elided in place of the middle ones if there are more than limit.
func headAndTail(n, limit int) []int {
	var shown []int
	for i := 0; i < n; i++ {
		if n > limit && i == (limit-1)/2 {
			shown = append(shown, elided)
			i = n - (limit-1)/2
		}
		shown = append(shown, i)
	}
	return shown
}

// A grid is a table of any size, of which only the part that is shown gets computed.
type grid struct {
	caption       string
	rows, columns int
	corner        string
	columnName    func(j int) string
	// row returns the name of row i and its entries.
	row func(i int) (name string, entry func(j int) string)
}

// shown returns the header and the visible rows, each led by its name.
func (g grid) shown() [][]string {
	if g.rows == 0 || g.columns == 0 {
		return nil
	}
	columns := headAndTail(g.columns, maxColumns)
	across := func(name string, entry func(int) string, gap string) []string {
		cells := []string{name}
		for _, j := range columns {
			if j == elided {
				cells = append(cells, gap)
			} else {
				cells = append(cells, entry(j))
			}
		}
		return cells
	}
	table := [][]string{across(g.corner, g.columnName, "…")}
	for _, i := range headAndTail(g.rows, maxRows) {
		if i == elided {
			table = append(table, across("⋮", func(int) string { return "⋮" }, "⋱"))
			continue
		}
		name, entry := g.row(i)
		table = append(table, across(name, entry, "…"))
	}
	return table
}

func (g grid) markup() Markup {
	table := g.shown()
	return Markup{Text: textTable(g.caption, table), HTML: htmlTable(g.caption, table)}
}

func textTable(caption string, table [][]string) string {
	var widths [maxColumns + 1]int
	for _, row := range table {
		for j, cell := range row {
			widths[j] = max(widths[j], utf8.RuneCountInString(cell))
		}
	}
	lines := []string{caption}
	for _, row := range table {
		padded := make([]string, len(row))
		for j, cell := range row {
			padded[j] = strings.Repeat(" ", widths[j]-utf8.RuneCountInString(cell)) + cell
		}
		lines = append(lines, strings.TrimRight(strings.Join(padded, "  "), " "))
	}
	return strings.Join(lines, "\n")
}

// htmlTable sets no colours, so that the notebook's theme applies. Its classes keep MathJax off dollar signs.
func htmlTable(caption string, table [][]string) string {
	var b strings.Builder
	element := func(tag, text string) {
		b.WriteString("<" + tag + ` style="white-space:nowrap">` + html.EscapeString(text) + "</" + tag + ">")
	}
	b.WriteString(`<div class="tex2jax_ignore mathjax_ignore" style="overflow:auto">`)
	b.WriteString("<p>" + html.EscapeString(caption) + "</p>")
	if len(table) > 0 {
		b.WriteString(`<table style="margin-left:0"><thead><tr>`)
		for _, name := range table[0] {
			element("th", name)
		}
		b.WriteString("</tr></thead><tbody>")
		for _, row := range table[1:] {
			b.WriteString("<tr>")
			element("th", row[0])
			for _, cell := range row[1:] {
				element("td", cell)
			}
			b.WriteString("</tr>")
		}
		b.WriteString("</tbody></table>")
	}
	b.WriteString("</div>")
	return b.String()
}
