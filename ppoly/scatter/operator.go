package scatter

import (
	"fmt"

	"github.com/piecewisepoly/piecewise/gpu"
	"github.com/piecewisepoly/piecewise/internal/base/fault"
	"github.com/piecewisepoly/piecewise/internal/device"
	"github.com/piecewisepoly/piecewise/internal/engine"
)

// Operator is a sparse linear map from values at a cloud's points to derivatives or interpolated values. Build it once
// and apply it to any number of fields. It is an immutable value that goroutines may share, and its weights stay on the
// device that solved for them.
type Operator struct {
	inputs, outputs, width int
	weights, neighbours    *device.Data // as engine.Gather takes them
}

// Len returns the number of results.
func (o Operator) Len() int { return o.outputs }

// OnGPU reports whether the weights live on a GPU.
func (o Operator) OnGPU() bool { return o.weights.OnGPU() }

// String returns the operator's shape.
func (o Operator) String() string {
	return fmt.Sprintf("operator from %d values to %d, over %d neighbours each", o.inputs, o.outputs, o.width)
}

// Apply returns the results for one value at each point of the cloud. A NaN spreads to the results that have it as a
// neighbour. Apply panics if the number of values is wrong.
func (o Operator) Apply(values []float64) []float64 { return o.apply("scatter.Operator.Apply", values) }

func (o Operator) apply(op string, values []float64) []float64 {
	checkValues(op, len(values), o.inputs)
	if o.outputs == 0 {
		return nil
	}
	return o.gather(device.StartForHost(op, o.inputs+o.outputs, o.weights), device.FromHost(values, 1)).Host(op)
}

// ApplyArray is like [Operator.Apply] for values that stay on the device, as the results do.
func (o Operator) ApplyArray(values gpu.Array) (results gpu.Array) {
	const op = "scatter.Operator.ApplyArray"
	checkValues(op, values.Len(), o.inputs)
	if o.outputs > 0 {
		data := device.Held(&values)
		device.Hold(&results, o.gather(device.StartBeside(op, data, o.weights), data))
	}
	return results
}

func (o Operator) gather(job device.Job, values *device.Data) *device.Data {
	dst := job.Alloc(o.outputs, 1)
	job.Check(job.Engine().Gather(dst, job.Use(o.weights), job.Use(o.neighbours), job.Use(values)))
	return job.Keep(dst)
}

// Row returns the points that result i draws on, nearest first, and their weights: the row of a sparse matrix.
// It panics if there is no such result.
func (o Operator) Row(i int) (points []int, weights []float64) {
	const op = "scatter.Operator.Row"
	if i < 0 || i >= o.outputs {
		panic(fault.New(op, fault.Invalid, "row %d of an operator with %d", i, o.outputs))
	}
	points, weights = make([]int, o.width), make([]float64, o.width)
	o.weights.Read(op, weights, i*o.width)
	neighbours := o.neighbours.Resident()
	for j, index := range engine.Indices(neighbours[len(neighbours)/o.outputs*i:])[:o.width] {
		points[j] = int(index)
		if j > 0 {
			weights[0] -= weights[j]
		}
	}
	return points, weights
}

func checkValues(op string, values, points int) {
	if values != points {
		panic(fault.New(op, fault.Invalid, "%d values for a cloud of %d points", values, points))
	}
}
