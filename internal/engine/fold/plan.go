package fold

import "github.com/piecewisepoly/piecewise/internal/base/fault"

// The limits keep a kernel's arguments within CUDA's 4 KiB, and its compilation short.
const (
	MaxNodes   = 256
	MaxResults = 16
)

// Plan is the shape of some reductions, without their data or their scalars.
type Plan struct {
	Steps   []Step
	Results []Result
}

// Step computes one value for each element. A and B are earlier steps; for an input, A is its number.
// A unary step has B = A.
type Step struct {
	Op   Op
	A, B int
}

// Result reduces the values of a step.
type Result struct {
	Kind    Kind
	Step    int
	Negated bool // the result changes sign at the end
}

// Compile returns the plan of the reductions, and the nodes that are its inputs. What they share is computed once.
func Compile[D comparable](reductions ...Reduction[D]) (Plan, []*Node[D], error) {
	if len(reductions) > MaxResults {
		return Plan{}, nil, fault.Cause(fault.TooLarge, "%d reductions in one pass; the limit is %d", len(reductions), MaxResults)
	}
	c := compiler[D]{byNode: map[*Node[D]]int{}, byData: map[Node[D]]int{}, byStep: map[Step]int{}}
	for _, r := range reductions {
		result := Result{Kind: r.Kind, Step: c.visit(r.Of), Negated: r.Kind == Min}
		if r.Kind >= Min {
			result.Kind, result.Step = r.Kind-Min+Max, c.step(Step{Neg, result.Step, result.Step})
		}
		c.plan.Results = append(c.plan.Results, result)
	}
	if c.nodes > MaxNodes {
		return Plan{}, nil, fault.Cause(fault.TooLarge, "the expressions have more than %d operands and operations", MaxNodes)
	}
	return c.plan, c.inputs, nil
}

type compiler[D comparable] struct {
	plan   Plan
	inputs []*Node[D]
	nodes  int
	byNode map[*Node[D]]int
	byData map[Node[D]]int
	byStep map[Step]int
}

// visit returns the step that computes n.
func (c *compiler[D]) visit(n *Node[D]) int {
	step, seen := c.byNode[n]
	if seen {
		return step
	}
	if c.nodes++; c.nodes > MaxNodes {
		return 0
	}
	switch {
	case n == nil:
		step = c.input(&Node[D]{})
	case n.Op == Scalar: // equal scalars are not merged, so that the plan does not depend on their values
		step = c.input(n)
	case n.Op.IsInput():
		if step, seen = c.byData[*n]; !seen {
			step = c.input(n)
			c.byData[*n] = step
		}
	case n.Op < Add:
		a := c.visit(n.A)
		step = c.step(Step{n.Op, a, a})
	default:
		step = c.step(Step{n.Op, c.visit(n.A), c.visit(n.B)})
	}
	c.byNode[n] = step
	return step
}

func (c *compiler[D]) input(n *Node[D]) int {
	c.inputs = append(c.inputs, n)
	return c.step(Step{Op: n.Op, A: len(c.inputs) - 1})
}

func (c *compiler[D]) step(s Step) int {
	if _, seen := c.byStep[s]; !seen {
		c.byStep[s] = len(c.plan.Steps)
		c.plan.Steps = append(c.plan.Steps, s)
	}
	return c.byStep[s]
}
