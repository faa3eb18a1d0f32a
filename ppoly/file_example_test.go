package ppoly_test

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/piecewisepoly/piecewise/ppoly"
)

func ExamplePoly_Save() {
	folder := ppoly.Must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(folder)

	path := filepath.Join(folder, "cubic.ppoly")
	if err := ppoly.BSpline(4).Save(path); err != nil {
		fmt.Println(err)
	}
	f := ppoly.Must(ppoly.Load(path))
	fmt.Printf("%d cells, %.4f at 2\n", f.Len(), f.At(2))
	// Output: 4 cells, 0.6667 at 2
}

func ExampleLoad() {
	// In Python: p = CubicSpline(x, sin(3*x) + 0.5); numpy.savez("plain.npz", c=p.c, x=p.x)
	f := ppoly.Must(ppoly.Load("testdata/scipy/plain.npz"))
	fmt.Printf("%v %.4f\n", f.Breaks(), f.At(0.25))
	// Output: [-1 -0.3 0.1 0.25 1.5 4] 1.1816
}

func ExamplePoly_MarshalJSON() {
	fmt.Printf("%s\n", ppoly.Must(json.Marshal(ppoly.Box(0, 1))))
	// Output: {"format":"ppoly","version":2,"degree":0,"piece":{"D":0,"A":0,"B":1},"outside":"zero","continuity":0,"legendre":[[1]]}
}

func ExamplePoly_UnmarshalJSON() {
	var hat ppoly.Poly
	if err := json.Unmarshal([]byte(`{"breaks": [0, 1, 4], "powers": [[0, 1], [1, -1]]}`), &hat); err != nil {
		log.Fatal(err)
	}
	fmt.Println(hat.At(0.5), hat.Integral())
	// Output: 0.5 2
}
