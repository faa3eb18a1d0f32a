package mesh

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// List holds the breakpoints of a listed mesh, and what is derived from them on demand.
type List struct {
	breaks []float64
	remote *remote // in place of breaks, if they were given on a GPU

	// DeviceCopy and Kept belong to the GPU engine, which guards them. Here they live just as long as the list.
	DeviceCopy DeviceCopy
	Kept       KeptCopy

	// formerScale is the size of the numbers that the breakpoints were computed from, where that is known.
	formerScale float64

	once    sync.Once
	buckets Buckets
}

// DeviceCopy is a list's breakpoints on a GPU.
type DeviceCopy interface {
	// Read fetches len(dst) of them, and panics if it cannot.
	Read(dst []float64, from int)
	// Keep leaves them with a notebook's holder, if there is one.
	Keep() KeptCopy
}

// KeptCopy is where a DeviceCopy is between a notebook's cells.
type KeptCopy struct {
	Token   string
	Address uint64
}

// Breaks returns the breakpoints, read-only.
func (l *List) Breaks() []float64 {
	if l.remote != nil {
		return l.remote.all()
	}
	return l.breaks
}

func (l *List) at(i int) float64 {
	if l.remote != nil {
		return l.remote.at(i)
	}
	return l.breaks[i]
}

func (l *List) equal(other *List) bool {
	sameSource := l.remote != nil && other.remote != nil && l.remote.source == other.remote.source
	return l == other || sameSource || equal(l.Breaks(), other.Breaks())
}

// Detached returns m with a copy of the slice that FromBreaks has kept.
func (m Mesh) Detached() Mesh {
	if m.Listed() {
		m.List = &List{breaks: slices.Clone(m.List.breaks)}
	}
	return m
}

// BeforeKeeping turns the list into plain memory, at the end of a notebook's cell.
func (l *List) BeforeKeeping() {
	if l.DeviceCopy != nil {
		l.Kept = l.DeviceCopy.Keep()
	}
	l.breaks, l.remote, l.DeviceCopy = l.Breaks(), nil, nil
}

// HeldOutside names the copy that BeforeKeeping has left on the GPU.
func (l *List) HeldOutside() (token string, bytes int64) { return l.Kept.Token, 0 }

// remote fetches breakpoints as the host needs them: work on the GPU asks for a few at most.
type remote struct {
	source  DeviceCopy
	count   int
	reads   atomic.Int64
	mu      sync.Mutex
	fetched atomic.Pointer[[]float64]
}

func (r *remote) all() []float64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fetched.Load() == nil {
		breaks := make([]float64, r.count)
		r.source.Read(breaks, 0)
		r.fetched.Store(&breaks)
	}
	return *r.fetched.Load()
}

func (r *remote) at(i int) float64 {
	const valuesInOneRead = 1 << 14 // that could be fetched in the time of a single one
	if breaks := r.fetched.Load(); breaks != nil {
		return (*breaks)[i]
	}
	if r.reads.Add(1) > int64(r.count/valuesInOneRead) {
		return r.all()[i]
	}
	var x [1]float64
	r.source.Read(x[:], i)
	return x[0]
}

// FromDevice is FromBreaks for the breakpoints of so many cells on a GPU, with these ends, which it leaves there. farthest
// returns how far they lie from those of an even mesh, or NaN unless they increase. FromDevice reports whether they are valid.
func FromDevice(source DeviceCopy, cells int, ends [2]float64, farthest func(even Mesh) float64) (Mesh, bool) {
	if _, err := FromBreaks(ends[:]); err != nil || checkListed(cells) != nil {
		return Mesh{}, false
	}
	even := evenly(ends[0], ends[1], cells).simplest()
	gap := farthest(even)
	return even.orListed(&List{remote: &remote{source: source, count: cells + 1}, DeviceCopy: source}, gap), !math.IsNaN(gap)
}
