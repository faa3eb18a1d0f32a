package ppoly_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/piecewisepoly/piecewise/internal/core"
	"github.com/piecewisepoly/piecewise/internal/core/inherited"
	"github.com/piecewisepoly/piecewise/internal/engine"
	"github.com/piecewisepoly/piecewise/ppoly"
)

var fileExtensions = []string{".ppoly", ".json", ".npz"}

func fileWith(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileBytes(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func fileSaved(t testing.TB, f ppoly.Poly, extension string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "f"+extension)
	if err := f.Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func fileLoaded(t testing.TB, path string) ppoly.Poly {
	t.Helper()
	f, err := ppoly.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// fileIdentical fails unless the two have the same kind of mesh and the same bits, the sign of zero included.
func fileIdentical(t testing.TB, name string, got, want ppoly.Poly) {
	t.Helper()
	describe := func(f ppoly.Poly) string {
		m := *(*core.Func)(&f).Mesh()
		m.List = nil
		if m.N == 0 {
			m.Step = 0 // the zero value has none
		}
		return fmt.Sprintf("%+v degree %d %v %v, outside %v, %v, %v", m, f.Degree(), f.Breaks(), f.Legendre(),
			(*core.Func)(&f).Outside(), (*core.Func)(&f).Continuity(), (*core.Func)(&f).Inherited())
	}
	if a, b := describe(got), describe(want); a != b {
		t.Errorf("%s: got %.400s\nwant %.400s", name, a, b)
	}
}

// fileExercise uses a decoded function, which must behave as any other does.
func fileExercise(t *testing.T, f ppoly.Poly) {
	t.Helper()
	for i := range f.Len() {
		if !(f.Break(i) < f.Break(i+1)) {
			t.Fatalf("breakpoint %d is %v after %v", i+1, f.Break(i+1), f.Break(i))
		}
	}
	points := append(probes(f), f.Breaks()...)
	for _, other := range []ppoly.Poly{f, ppoly.Box(-0.3, 0.7)} {
		if err := ppoly.Try(func() { f.Add(other).Batch(points) }); err != nil {
			isFault(t, err, ppoly.ErrTooLarge)
		}
	}
	f.Batch(points)
	var viaBinary, viaJSON ppoly.Poly
	if err := viaBinary.UnmarshalBinary(ppoly.Must(f.MarshalBinary())); err != nil {
		t.Fatal(err)
	}
	if err := viaJSON.UnmarshalJSON(ppoly.Must(f.MarshalJSON())); err != nil {
		t.Fatal(err)
	}
	fileIdentical(t, "binary", viaBinary, f)
	fileIdentical(t, "JSON", viaJSON, f)
}

// fileGolden returns the functions in testdata/golden/2, of which the first four are in testdata/golden in version 1.
// Those files stand for what users have saved: never rewrite them.
func fileGolden() map[string]ppoly.Poly {
	rows := [][]float64{{1, 0.5, -0.25}, {-2, 0, 0.125}, {0.75, 3, 1}}
	listed := core.Func(ppoly.Must(ppoly.FromBreaksLegendre([]float64{-1, 0.3, 0.5, 4}, rows)))
	stored := &inherited.Error{Breaks: []float64{-1, 0.5, 4}, Sizes: []inherited.Sizes{{1e-9, 1e-8, 1e-7, 1e-6}, {1e-3, 0, 0, 0}}}
	return map[string]ppoly.Poly{
		"dyadic":     ppoly.Must(ppoly.FromLegendre(ppoly.Piece{D: 1, A: -1, B: 2}, rows)),
		"uniform":    ppoly.Must(ppoly.FromLegendre(ppoly.Piece{A: 2, B: 5}, rows)).Stretch(0.1).Shift(1),
		"listed":     ppoly.Poly(listed),
		"zero":       {},
		"cumulative": ppoly.Poly(core.Func(ppoly.Must(ppoly.FromLegendre(ppoly.Piece{B: 2}, [][]float64{{1, 1}, {3, 1}}))).WithOutside(engine.Cumulative).WithContinuity(1)),
		"inherited":  ppoly.Poly(listed.WithOutside(engine.Unknown).WithInherited(stored)),
	}
}

func TestGoldenFilesLoad(t *testing.T) {
	meshes := map[string][]float64{"dyadic": {-0.5, 0, 0.5, 1}, "uniform": {1.2, 1.3, 1.4, 1.5}, "listed": {-1, 0.3, 0.5, 4}}
	// A quarter of the way across a cell, P_1 is −1/2 and P_2 is −1/8.
	quarter := []float64{0.78125, -2.015625, -0.875}
	for _, extension := range fileExtensions {
		for kind, breaks := range meshes {
			f := fileLoaded(t, "testdata/golden/"+kind+extension)
			if f.Degree() != 2 || !reflect.DeepEqual(f.Breaks(), breaks) || f.Dyadic() != (kind == "dyadic") {
				t.Fatalf("%s%s holds %v", kind, extension, f)
			}
			for i, want := range quarter {
				near(t, kind+extension, f.At(0.75*breaks[i]+0.25*breaks[i+1]), want, 1e-13)
			}
		}
		zero := fileLoaded(t, "testdata/golden/zero"+extension)
		if zero.At(0.5) != 0 || extension != ".npz" && !reflect.DeepEqual(zero, ppoly.Poly{}) {
			t.Errorf("zero%s holds %v", extension, zero)
		}
	}
}

func TestGoldenFilesKeepTheirMeaningOutside(t *testing.T) {
	for kind, f := range fileGolden() {
		for _, extension := range fileExtensions {
			g := fileLoaded(t, "testdata/golden/2/"+kind+extension)
			if extension != ".npz" {
				fileIdentical(t, kind+extension, g, f)
			}
			for _, x := range []float64{-9, 0.4, 1.25, 9} {
				nearOrNaN(t, kind+extension, g.At(x), f.At(x), 1e-13)
			}
			if (*core.Func)(&f).Outside() != engine.Zero {
				continue
			}
			want := 0.0
			if extension == ".npz" { // an archive with no comment may be anybody's fit
				want = math.NaN()
			}
			nearOrNaN(t, "version 1 of "+kind+extension, fileLoaded(t, "testdata/golden/"+kind+extension).At(9), want, 0)
		}
	}
}

func TestSaveWritesTheGoldenBytes(t *testing.T) {
	for kind, f := range fileGolden() {
		for _, extension := range fileExtensions {
			if got := fileBytes(t, fileSaved(t, f, extension)); !bytes.Equal(got, fileBytes(t, "testdata/golden/2/"+kind+extension)) {
				t.Errorf("%s%s changed to %q", kind, extension, got)
			}
		}
	}
}

func TestStoredFormsKeepEveryBit(t *testing.T) {
	rng := seeded(31)
	awkward := [][]float64{{math.Copysign(0, -1), 5e-324, math.MaxFloat64, 0.1 + 0.2, 1e21, -1e-7}}
	functions := map[string]ppoly.Poly{
		"zero value": {},
		"no cells":   ppoly.Zero(ppoly.Piece{D: 3, A: 5, B: 5}, 4),
		"awkward":    ppoly.Must(ppoly.FromLegendre(ppoly.Piece{D: -960, A: 1<<53 - 1, B: 1 << 53}, awkward)),
		"degree 255": randomBetween(rng, []float64{-1e300, 5e-324, 1e-323, 1}, 255),
	}
	for kind, f := range everyKind(rng, 23, 4) {
		functions[kind] = f.MulScalar(math.Pi)
		functions[kind+" reflected"] = f.Stretch(-1.3).Shift(1e3)
		functions[kind+" restricted"] = f.Restrict(f.Break(3), f.Break(9)).Upscale(2)
		functions[kind+" one cell"] = f.Restrict(f.Break(3), f.Break(4))
		functions[kind+" sum"] = f.Add(f.Shift(0.37))
		functions[kind+" convolved"] = f.Convolution(f)
	}
	type record struct {
		F    ppoly.Poly
		More []*ppoly.Poly
	}
	for name, f := range functions {
		fileIdentical(t, name+".ppoly", fileLoaded(t, fileSaved(t, f, ".ppoly")), f)
		fileIdentical(t, name+".json", fileLoaded(t, fileSaved(t, f, ".json")), f)
		var wire bytes.Buffer
		var viaGob, viaJSON record
		var bare ppoly.Poly
		sent, encoder, decoder := record{f, []*ppoly.Poly{&f}}, gob.NewEncoder(&wire), gob.NewDecoder(&wire)
		for _, err := range []error{encoder.Encode(sent), decoder.Decode(&viaGob), encoder.Encode(f), decoder.Decode(&bare),
			json.Unmarshal(ppoly.Must(json.Marshal(sent)), &viaJSON)} {
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		for i, got := range []ppoly.Poly{bare, viaGob.F, *viaGob.More[0], viaJSON.F, *viaJSON.More[0]} {
			fileIdentical(t, fmt.Sprint(name, " copy ", i), got, f)
		}
	}
}

func TestSaveGoesByExtensionAndLoadByContent(t *testing.T) {
	f := ppoly.BSpline(3)
	for extension, start := range map[string]string{".PPoly": "\x89PPOLY", ".JSON": "{", ".Npz": "PK"} {
		data := fileBytes(t, fileSaved(t, f, extension))
		if !bytes.HasPrefix(data, []byte(start)) {
			t.Errorf("%s starts with %.8q", extension, data)
		}
		for _, name := range []string{"f", "f.json", "f.npz"} {
			near(t, extension+" named "+name, fileLoaded(t, fileWith(t, name, data)).At(1.5), 0.75, 1e-15)
		}
	}
	for _, name := range []string{"f", "f.npy", "f.json.txt"} {
		path := filepath.Join(t.TempDir(), name)
		isFault(t, f.Save(path), ppoly.ErrInvalid, "Save", name, ".ppoly, .json or .npz")
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestFileErrors(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "absent", "f.json")
	isFault(t, ppoly.BSpline(2).Save(missing), fs.ErrNotExist, "Save", missing)
	_, err := ppoly.Load(missing)
	isFault(t, err, fs.ErrNotExist, "Load", missing)
	if _, err = ppoly.Load(t.TempDir()); err == nil {
		t.Error("a folder loaded")
	}
	for content, word := range map[string]string{"": "empty", "x,y\n1,2\n": `"x,y\n`, "null": "JSON object"} {
		_, err = ppoly.Load(fileWith(t, "other.ppoly", []byte(content)))
		isFault(t, err, ppoly.ErrDamaged, "other.ppoly", word)
	}
}

func TestTruncatedFilesAreDamaged(t *testing.T) {
	path := fileWith(t, "cut", nil)
	for _, extension := range fileExtensions {
		whole := bytes.TrimSuffix(fileBytes(t, "testdata/golden/listed"+extension), []byte("\n"))
		for n := range whole {
			if err := os.WriteFile(path, whole[:n], 0o600); err != nil {
				t.Fatal(err)
			}
			_, err := ppoly.Load(path)
			isFault(t, err, ppoly.ErrDamaged)
		}
	}
}

func TestFailedSaveLeavesTheOldFile(t *testing.T) {
	path := fileSaved(t, ppoly.BSpline(3), ".npz")
	old := fileBytes(t, path)
	isFault(t, randomOn(seeded(32), ppoly.Piece{D: -400, B: 2}, 3).Save(path), ppoly.ErrTooLarge, "Save")
	if entries := ppoly.Must(os.ReadDir(filepath.Dir(path))); len(entries) != 1 || !bytes.Equal(fileBytes(t, path), old) {
		t.Errorf("the old file changed, or others lie beside it: %v", entries)
	}
}

func BenchmarkFiles(b *testing.B) {
	f := everyKind(seeded(33), 1_000_000, 3)["uneven"].MulScalar(math.Pi)
	for _, extension := range fileExtensions {
		path := fileSaved(b, f, extension)
		b.Run("save"+extension, func(b *testing.B) {
			for b.Loop() {
				if err := f.Save(path); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run("load"+extension, func(b *testing.B) {
			for b.Loop() {
				fileLoaded(b, path)
			}
			b.ReportMetric(float64(ppoly.Must(os.Stat(path)).Size())/1e6, "file-MB")
		})
	}
}
