package roots

// stop is a point of the graph. From one to the next, the function is monotone.
type stop struct {
	point
	noise   float64
	isBreak bool
}

// LocalExtremes returns the local maxima of f if direction is 1, and the minima if it is −1.
func (f *Function) LocalExtremes(direction float64) (xs, ys []float64) {
	s := f.survey()
	stopsOf := func(w *worker, b block, stops *[]stop) {
		v := s.window(w, b)
		if *stops == nil {
			*stops = make([]stop, 0, 2*(b.to-b.from))
		}
		*stops = v.stops((*stops)[:0])
	}
	most := f.expected(func(w *worker, b block) int {
		stopsOf(w, b, &w.stops)
		trial := climber{direction: direction}
		trial.climb(w.stops)
		return len(trial.xs)
	})
	c := climber{direction: direction, xs: make([]float64, 0, most), ys: make([]float64, 0, most)}
	inOrder(f, 0, stopsOf, func(stops *[]stop) { c.climb(*stops) })
	if c.leaveTop(); len(c.xs) == 0 {
		return nil, nil
	}
	xs, ys = fitted(c.xs), fitted(c.ys)
	for i := range ys {
		ys[i] /= f.unit()
	}
	return xs, ys
}

// stops appends those of the block.
func (v *window) stops(stops []stop) []stop {
	for i := v.from; i < v.to; i++ {
		here := v.cell(i)
		judge, value := here, here.left
		if v.joint(i) != jump {
			judge, value = v.precise(i)
		}
		stops = append(stops, stop{point{v.Mesh.Break(i), value}, judge.noise, true})
		v.turns(v.w, i, v.row(&v.w.terms, v.w.buffer, i), func(p point) { stops = append(stops, stop{p, here.noise, false}) })
		if v.joint(i+1) == jump {
			stops = append(stops, stop{point{v.Mesh.Break(i + 1), here.right}, here.noise, true})
		}
	}
	return stops
}

// climber is shown the stops in order, and keeps the tops. It believes a rise or a fall only once that exceeds the noise.
type climber struct {
	direction     float64
	state         int // 1 rising, −1 falling, 0 before the first point
	level, noise  float64
	height        float64 // of the top so far
	breaks, turns span    // the top's points, by kind
	xs, ys        []float64
}

// span is the range of some increasing points.
type span struct {
	lo, hi float64
	any    bool
}

func (s *span) add(x float64) {
	if !s.any {
		s.lo, s.any = x, true
	}
	s.hi = x
}

func (c *climber) climb(stops []stop) {
	for _, next := range stops {
		c.visit(next)
	}
}

func (c *climber) visit(s stop) {
	x, y, noise := s.x, s.y*c.direction, s.noise
	margin := 2 * (noise + c.noise)
	switch {
	case c.state == 0 || y > c.level+margin:
		c.state, c.level, c.noise, c.height, c.breaks, c.turns = 1, y, noise, y, span{}, span{}
	case c.state < 0 && y < c.level || y < c.level-margin:
		c.leaveTop()
		c.state, c.level, c.noise = -1, y, noise
	}
	if c.state < 0 {
		return
	}
	c.height = max(c.height, y)
	if s.isBreak {
		c.breaks.add(x)
	} else {
		c.turns.add(x)
	}
}

func (c *climber) leaveTop() {
	if c.state <= 0 {
		return
	}
	top := c.breaks
	if c.turns.any && top.lo == top.hi {
		top = c.turns // no plateau, and the slope places a smooth top better than the values do
	}
	c.xs, c.ys = append(c.xs, top.lo+(top.hi-top.lo)/2), append(c.ys, c.direction*c.height+0)
}
