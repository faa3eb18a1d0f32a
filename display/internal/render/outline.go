package render

import (
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// outlining draws text beyond ASCII as shapes. gonum's PDF canvas has a one-byte encoding, and would garble it.
type outlining struct{ vg.Canvas }

func (c outlining) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, text)
		return
	}
	for _, r := range text {
		if path := glyph(face, at, r); len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}

func glyph(face font.Face, at vg.Point, r rune) vg.Path {
	em := fixed.Int26_6(face.Face.UnitsPerEm())
	index, err := face.Face.GlyphIndex(nil, r)
	if err != nil {
		panic(err) // the fonts are compiled in
	}
	segments, err := face.Face.LoadGlyph(nil, index, em, nil)
	if err != nil {
		panic(err)
	}
	var (
		path vg.Path
		pen  vg.Point
	)
	for _, s := range segments {
		var p [3]vg.Point
		for i, arg := range s.Args {
			p[i] = at.Add(vg.Point{X: vg.Length(arg.X), Y: -vg.Length(arg.Y)}.Scale(face.Font.Size / vg.Length(em)))
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(p[0])
		case sfnt.SegmentOpLineTo:
			path.Line(p[0])
		case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
			path.CubeTo(pen.Add(p[0].Scale(2)).Scale(1.0/3), p[1].Add(p[0].Scale(2)).Scale(1.0/3), p[1])
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(p[0], p[1], p[2])
		}
		pen = path[len(path)-1].Pos
	}
	return path
}
