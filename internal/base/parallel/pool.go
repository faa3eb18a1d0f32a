package parallel

import "sync"

// Pool lends workspaces to the goroutines of one computation. Unlike a sync.Pool it costs nothing to set up, and is
// freed with its owner. The zero value is ready to use.
type Pool[T any] struct {
	lock sync.Mutex
	idle []*T
}

// Get returns a workspace that was put back, or else a zero one.
func (p *Pool[T]) Get() *T {
	p.lock.Lock()
	defer p.lock.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		return new(T)
	}
	workspace := p.idle[last]
	p.idle = p.idle[:last]
	return workspace
}

// Put takes back a workspace.
func (p *Pool[T]) Put(workspace *T) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.idle = append(p.idle, workspace)
}
