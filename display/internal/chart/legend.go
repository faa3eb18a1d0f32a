package chart

import (
	"fmt"
	"image/color"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	swatchWidth = 16
	swatchGap   = 4
	entryGap    = 12
	rowHeight   = 13
)

type entry struct {
	label  string
	series int         // -1 for samples, and for the count of the entries that found no room
	dot    color.Color // of samples
}

// A legend lies in rows above the axes, where it can cover no curve.
type legend [][]entry

var legendStyle = textStyle(9, draw.XLeft)

func (e entry) width() vg.Length { return swatchWidth + swatchGap + legendStyle.Width(e.label) }

func rowWidth(row []entry) vg.Length {
	width := vg.Length(-entryGap)
	for _, e := range row {
		width += e.width() + entryGap
	}
	return width
}

// newLegend fills rows of the given width, up to the given height.
func newLegend(series []Series, room vg.Point, samples ...Samples) legend {
	var entries []entry
	add := func(e entry) {
		if e.label != "" {
			e.label = shorten(e.label, legendStyle, room.X-swatchWidth-swatchGap)
			entries = append(entries, e)
		}
	}
	for i, s := range samples {
		add(entry{label: s.Label, series: -1, dot: sampleColor(i, len(samples))})
	}
	for i, s := range series {
		add(entry{label: s.Label, series: i})
	}
	var rows legend
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && rowWidth(entries[:n+1]) <= room.X {
			n++
		}
		if isLast := vg.Length(len(rows)+2)*rowHeight > room.Y; isLast && n < len(entries) {
			for ; ; n-- {
				row := slices.Concat(entries[:n], []entry{{label: fmt.Sprintf("and %d more", len(entries)-n), series: -1}})
				if n == 0 || rowWidth(row) <= room.X {
					return append(rows, row)
				}
			}
		}
		rows, entries = append(rows, entries[:n]), entries[n:]
	}
	return rows
}

func (l legend) height() vg.Length { return vg.Length(len(l)) * rowHeight }

// draw puts the legend along the top of c.
func (l legend) draw(c draw.Canvas) {
	for i, row := range l {
		x, top := c.Center().X-rowWidth(row)/2, c.Max.Y-vg.Length(i)*rowHeight
		for _, e := range row {
			if y := top - 0.7*legendStyle.Font.Size; e.series >= 0 {
				c.StrokeLine2(lineStyle(e.series), x, y, x+swatchWidth, y)
			} else if e.dot != nil {
				disc(c, vg.Point{X: x + swatchWidth - knotRadius, Y: y}, knotRadius, e.dot)
			}
			c.FillText(legendStyle, vg.Point{X: x + swatchWidth + swatchGap, Y: top}, e.label)
			x += e.width() + entryGap
		}
	}
}

// shorten makes one line of a label, and ends it with an ellipsis if it is wider than width.
func shorten(label string, style text.Style, width vg.Length) string {
	label = strings.Join(strings.Fields(label), " ")
	if style.Width(label) <= width {
		return label
	}
	runes := []rune(label)
	n := sort.Search(len(runes), func(n int) bool { return style.Width(string(runes[:n+1])+"…") > width })
	return string(runes[:n]) + "…"
}

// wrap breaks a title into at most three lines of the given width.
func wrap(title string, style text.Style, width vg.Length) []string {
	const maxLines = 3
	var lines []string
	for paragraph := range strings.Lines(title) {
		for words := strings.Fields(paragraph); len(words) > 0; {
			n := 1
			for n < len(words) && style.Width(strings.Join(words[:n+1], " ")) <= width {
				n++
			}
			lines, words = append(lines, strings.Join(words[:n], " ")), words[n:]
		}
	}
	if len(lines) > maxLines {
		lines = append(lines[:maxLines-1], strings.Join(lines[maxLines-1:], " "))
	}
	for i, line := range lines {
		lines[i] = shorten(line, style, width)
	}
	return lines
}
