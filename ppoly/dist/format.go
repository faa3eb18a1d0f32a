package dist

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/base/finite"
	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/store"
)

// The stored forms, which docs/formats.md describes. Each holds its densities in the same form of a Poly.
const (
	jsonFormat    = "ppoly-dist"
	formatVersion = 1
	polyHint      = "for a Poly, use ppoly.Load and dist.FromPoly"
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func damaged(format string, args ...any) error { return fault.Cause(fault.Damaged, format, args...) }

// scalars are the numbers of a Dist, in the order of the binary form.
type scalars struct{ Lo, Hi, Origin, Share, Cut, Error, Missing, TailScale, TailMissing, Crowd float64 }

// record is a Dist as both forms hold it.
type record struct {
	scalars
	points    [][3]float64
	beyond    [][2]float64 // the fringe's last levels, with the greatest float64 for an infinity
	densities [2][]byte    // the working one and the deep one, encoded; empty if there is none
}

func recordOf(op string, d Dist, encode func(string, *core.Func, store.Version) []byte) record {
	r := record{scalars: scalars{d.lo, d.hi, d.origin, d.share(), d.cut, min(d.misfit, 1), d.missing, d.deep.scale, d.deep.missing, 0}}
	if f := d.beyond.moved(func(x float64) float64 { return clamp(x, -math.MaxFloat64, math.MaxFloat64) }); f != nil {
		r.Crowd = f.crowd
		for j := f.sides[0].first(); j < levels; j++ {
			r.beyond = append(r.beyond, [2]float64{f.sides[0][j], f.sides[1][j]})
		}
	}
	for _, m := range d.points.list() {
		r.points = append(r.points, [3]float64{m.x, m.p, m.slack})
	}
	for i, f := range [2]*density{d.f, d.deep.f} {
		if f != nil { // only the mesh and the rows have a meaning
			plain := core.Computed(op, *f.Mesh(), f.Host(op), f.Width())
			r.densities[i] = encode(op, &plain, store.Poly)
		}
	}
	return r
}

// dist checks that the record describes a distribution.
func (r record) dist(decode func([]byte) (core.Func, error)) (Dist, error) {
	const slack = 1e-9
	var fs [2]*density
	for i, data := range r.densities {
		if len(data) == 0 {
			continue
		}
		g, err := decode(data)
		if err != nil {
			return Dist{}, fmt.Errorf("in the density: %w", err)
		}
		if g.Count() != 1 || g.Len() == 0 {
			return Dist{}, damaged("a density must be one function with cells")
		}
		if fs[i] = densityOf(g); !(math.Abs(fs[i].above[0]-1) < slack) {
			return Dist{}, damaged("a density has the integral %v, not 1", fs[i].above[0])
		}
	}
	masses := make([]point, len(r.points))
	for i, p := range r.points {
		masses[i] = point{p[0], p[1], p[2]}
		if !(r.Lo <= p[0] && p[0] <= r.Hi && p[1] > 0 && p[2] >= 0 && finite.Is(p[2])) || i > 0 && p[0] <= masses[i-1].x {
			return Dist{}, damaged("point mass %d is %v; they must ascend within the bounds, with positive probabilities", i, p)
		}
	}
	beyond, err := r.fringe()
	if err != nil {
		return Dist{}, err
	}
	d := Dist{fs[0], r.Origin, deepTails{fs[1], r.TailScale, r.TailMissing}, beyond, newPoints(masses, r.Share), r.Lo, r.Hi, loss{r.Cut, r.Error, r.Missing}}
	switch total := r.Share + totalOf(masses); {
	case !finite.All(r.Hi-r.Lo, r.Origin, r.Cut, r.Error, r.Missing, r.TailScale, r.TailMissing) || r.Lo > r.Hi || min(r.Share, r.Cut, r.Error, r.Missing, r.TailMissing) < 0:
		return Dist{}, damaged("the numbers %+v describe no distribution", r.scalars)
	case (d.f != nil) != (r.Share > 0) || d.deep.f != nil && (d.f == nil || r.TailScale == 0):
		return Dist{}, damaged("a density is missing, or has no share or no scale")
	case !(math.Abs(total-1) < slack):
		return Dist{}, damaged("the total probability is %v, not 1", total)
	case d.f != nil:
		// Sums round their bounds and their breakpoints apart.
		if room := 1e-6 * max(-r.Lo, r.Hi, math.Abs(r.Origin)); r.Origin+d.f.first() < r.Lo-room || r.Origin+d.f.last() > r.Hi+room {
			return Dist{}, damaged("the density lies outside the bounds [%v, %v]", r.Lo, r.Hi)
		}
	}
	return d, nil
}

func (r record) fringe() (*fringe, error) {
	if len(r.beyond) > levels || !finite.Is(r.Crowd) || r.Crowd < 0 || (r.Crowd > 0) != (len(r.beyond) > 0) {
		return nil, damaged("the cut tails have %d levels and the factor %v; the first may be %d, and both are positive or both 0", len(r.beyond), r.Crowd, levels)
	}
	f := newFringe(r.Crowd)
	for i, ends := range r.beyond {
		if !(ends[0] <= ends[1]) {
			return nil, damaged("level %d of the cut tails is %v, and must ascend", i, ends)
		}
		for _, x := range ends {
			if math.Abs(x) == math.MaxFloat64 {
				x *= 2
			}
			f.note(levels-len(r.beyond)+i, x)
		}
	}
	return f.closed(), nil
}

// binaryHeader follows the magic.
type binaryHeader struct {
	Version uint32
	Scalars scalars
	Points  uint64
	Levels  uint64
	Bytes   [2]uint64
}

func encodeBinary(op string, d Dist) []byte {
	r := recordOf(op, d, store.EncodeBinary)
	header := binaryHeader{formatVersion, r.scalars, uint64(len(r.points)), uint64(len(r.beyond)), [2]uint64{uint64(len(r.densities[0])), uint64(len(r.densities[1]))}}
	data := []byte(store.DistMagic)
	for _, part := range []any{header, r.points, r.beyond, r.densities[0], r.densities[1]} {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, part)
		fault.Check(op, err)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
}

func decodeBinary(data []byte) (Dist, error) {
	const pointBytes, levelBytes = 24, 16
	var h binaryHeader
	body, ok := bytes.CutPrefix(data, []byte(store.DistMagic))
	if !ok {
		return Dist{}, damaged("these %d bytes do not start as a stored Dist does; %s", len(data), polyHint)
	}
	n, err := binary.Decode(body, binary.LittleEndian, &h)
	if err != nil || len(body) < n+crc32.Size {
		return Dist{}, damaged("cut short inside the header, at %d bytes", len(data))
	}
	if err := checkVersion(int(h.Version)); err != nil {
		return Dist{}, err
	}
	end := len(data) - crc32.Size
	body = body[n : len(body)-crc32.Size]
	if size := pointBytes*float64(h.Points) + levelBytes*float64(h.Levels) + float64(h.Bytes[0]) + float64(h.Bytes[1]); size != float64(len(body)) {
		return Dist{}, damaged("the header announces %.0f bytes, but there are %d", size, len(body))
	}
	if crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return Dist{}, damaged("the checksum does not match")
	}
	if len(body) == 0 && h.Scalars == (scalars{Share: 1}) {
		return Dist{}, nil
	}
	r := record{scalars: h.Scalars, points: make([][3]float64, h.Points), beyond: make([][2]float64, h.Levels)}
	for _, list := range []any{r.points, r.beyond} {
		n, err := binary.Decode(body, binary.LittleEndian, list)
		if err != nil {
			return Dist{}, damaged("%w", err)
		}
		body = body[n:]
	}
	r.densities = [2][]byte{body[:h.Bytes[0]], body[h.Bytes[0]:]}
	return r.dist(store.DecodeBinary)
}

func checkVersion(version int) error {
	if version != formatVersion {
		return damaged("the version is %d, and this release reads version %d", version, formatVersion)
	}
	return nil
}

// encodeJSON puts each point mass and each row on a line of its own.
func encodeJSON(op string, d Dist) []byte {
	r := recordOf(op, d, store.EncodeJSON)
	text := fmt.Appendf(nil, "{\n  \"format\": %q,\n  \"version\": %d,\n  \"lo\": %v,\n  \"hi\": %v,\n  \"origin\": %v,\n  \"share\": %v,\n"+
		"  \"cut\": %v,\n  \"error\": %v,\n  \"missing\": %v,\n  \"tailScale\": %v,\n  \"tailMissing\": %v,\n  \"points\": [",
		jsonFormat, formatVersion, r.Lo, r.Hi, r.Origin, r.Share, r.Cut, r.Error, r.Missing, r.TailScale, r.TailMissing)
	separator := ""
	for _, p := range r.points {
		text, separator = fmt.Appendf(text, "%s\n    [%v, %v, %v]", separator, p[0], p[1], p[2]), ","
	}
	text = append(text, "\n  ]"...)
	if len(r.beyond) > 0 {
		text, separator = fmt.Appendf(text, ",\n  \"crowd\": %v,\n  \"beyond\": [", r.Crowd), ""
		for _, ends := range r.beyond {
			text, separator = fmt.Appendf(text, "%s\n    [%v, %v]", separator, ends[0], ends[1]), ","
		}
		text = append(text, "\n  ]"...)
	}
	for i, name := range []string{"density", "tails"} {
		if f := strings.TrimSpace(string(r.densities[i])); f != "" {
			text = fmt.Appendf(text, ",\n  %q: %s", name, strings.ReplaceAll(f, "\n", "\n  "))
		}
	}
	return append(text, "\n}\n"...)
}

func decodeJSON(data []byte) (Dist, error) {
	// A required number that is absent or null stays NaN.
	nan := math.NaN()
	stored := struct {
		Format  string
		Version int
		scalars
		Points, Beyond [][]*float64
		Density, Tails *json.RawMessage
	}{scalars: scalars{nan, nan, nan, nan, nan, nan, nan, nan, nan, 0}}
	err := json.Unmarshal(data, &stored)
	switch {
	case stored.Format != jsonFormat && (err == nil || stored.Format != ""):
		return Dist{}, damaged("the format is %.40q, not %q; %s", stored.Format, jsonFormat, polyHint)
	case checkVersion(stored.Version) != nil && (err == nil || stored.Version != 0):
		return Dist{}, checkVersion(stored.Version)
	case err != nil:
		return Dist{}, store.ExplainJSON(err, data)
	}
	r := record{scalars: stored.scalars}
	for i, p := range stored.Points {
		if len(p) != 3 || p[0] == nil || p[1] == nil || p[2] == nil {
			return Dist{}, damaged("point mass %d must be three numbers", i)
		}
		r.points = append(r.points, [3]float64{*p[0], *p[1], *p[2]})
	}
	for i, ends := range stored.Beyond {
		if len(ends) != 2 || ends[0] == nil || ends[1] == nil {
			return Dist{}, damaged("level %d of the cut tails must be two numbers", i)
		}
		r.beyond = append(r.beyond, [2]float64{*ends[0], *ends[1]})
	}
	for i, text := range []*json.RawMessage{stored.Density, stored.Tails} {
		if text != nil {
			r.densities[i] = *text
		}
	}
	return r.dist(store.DecodeJSON)
}
