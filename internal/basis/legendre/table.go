package legendre

import (
	"fmt"
	"math"
	"sync"
)

// Table is a sparse map from rows to a row. A linear table gives out[k] = Σ Weight·a[A], and a bilinear one
// out[k] = Σ Weight·a[A]·b[B], over Terms[k]. Tables are shared and read-only.
type Table struct {
	Name  string // determines the contents, so that a kernel built for the table can be reused
	Terms [][]Term
	Size  int     // the number of terms
	Gain  float64 // Σ|Weight|, which bounds how much the table can enlarge a row
}

// Term is one entry of a Table.
type Term struct {
	A, B   int32
	Weight float64
}

// Apply sets dst to scale times the linear table's image of a.
func (t *Table) Apply(dst, a []float64, scale float64) {
	dst = dst[:len(t.Terms)]
	for k, terms := range t.Terms {
		sum := 0.0
		for _, term := range terms {
			sum += term.Weight * a[term.A]
		}
		dst[k] = scale * sum
	}
}

// ApplyPair sets dst to the bilinear table's image of a and b.
func (t *Table) ApplyPair(dst, a, b []float64) {
	dst = dst[:len(t.Terms)]
	for k, terms := range t.Terms {
		sum := 0.0
		for _, term := range terms {
			sum += term.Weight * a[term.A] * b[term.B]
		}
		dst[k] = sum
	}
}

func (t *Table) add(k, a, b int, weight float64) {
	if weight != 0 {
		t.Terms[k] = append(t.Terms[k], Term{A: int32(a), B: int32(b), Weight: weight})
		t.Size++
		t.Gain += math.Abs(weight)
	}
}

// addLinear records a linear map by applying it to each unit vector.
func (t *Table) addLinear(inputs int, apply func(out, in []float64)) {
	in, out := make([]float64, inputs), make([]float64, len(t.Terms))
	for a := range in {
		in[a] = 1
		clear(out)
		apply(out, in)
		in[a] = 0
		for k, weight := range out {
			t.add(k, a, 0, weight)
		}
	}
}

// maxCachedTerms limits the cache to 64 MiB, however many degrees a program uses.
const maxCachedTerms = 1 << 22

type tableKey struct {
	family string
	m, n   int
}

var cache struct {
	sync.RWMutex
	tables map[tableKey]*Table
	terms  int
}

func cached(key tableKey, outputs int, fill func(*Table)) *Table {
	cache.RLock()
	t := cache.tables[key]
	cache.RUnlock()
	if t != nil {
		return t
	}
	t = &Table{Name: fmt.Sprint(key), Terms: make([][]Term, outputs)}
	fill(t)
	cache.Lock()
	defer cache.Unlock()
	if cache.tables == nil || cache.terms+t.Size > maxCachedTerms {
		cache.tables, cache.terms = map[tableKey]*Table{}, 0
	}
	cache.tables[key] = t
	cache.terms += t.Size
	return t
}
