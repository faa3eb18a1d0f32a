// Each block reduces every gridDim-th tile of cells to one partial result, in a fixed order.
// Macros: WIDTH of the first operand; WIDTH_B of the second.
#include "legendre.cuh"
#include "mesh.cuh"

#define REDUCE_PARAMS                                                                                 \
  double *__restrict__ partials, i64 first, i64 last, const double *__restrict__ a, i64 offset_a, \
      double weight_a, const double *__restrict__ b, i64 offset_b, double weight_b, MESH_PARAMS(m)

template <class Cell>
__device__ inline void sum_cells(double* partials, i64 first, i64 last, Cell cell) {
  constexpr int Batch = 4;  // loads in flight
  i64 stride = (i64)gridDim.x * THREADS;
  Total total;
  for (i64 i = first + thread_index(); i < last; i += Batch * stride) {
    double sum = 0;
#pragma unroll
    for (int n = 0; n < Batch; n++) {
      i64 at = i + n * stride;
      double value = cell(min(at, last - 1));
      sum += at < last ? value : 0;
    }
    total.add(sum);
  }
  double all;
  block_scan(total.value(), all);
  if (threadIdx.x == 0) partials[blockIdx.x] = all;
}

// sum of width * a[0]
KERNEL integral(REDUCE_PARAMS) {
  MESH(m);
  sum_cells(partials, first, last, [&](i64 i) { return weight_a * a[(i + offset_a) * WIDTH] * m.width(i); });
}

// sum of width * a[k] * b[k] / (2k+1)
KERNEL dot(REDUCE_PARAMS) {
  MESH(m);
  sum_cells(partials, first, last, [&](i64 i) {
    constexpr int Shared = WIDTH < WIDTH_B ? WIDTH : WIDTH_B;
    const double *x = a + (i + offset_a) * WIDTH, *y = b + (i + offset_b) * WIDTH_B;
    double sum = 0;
#pragma unroll ROW_UNROLL
    for (int k = 0; k < Shared; k++) sum += legendre.square[k] * (weight_a * x[k]) * (weight_b * y[k]);
    return sum * m.width(i);
  });
}

// max of |a[k]|. Without its sign a double's bits order as its size does, and NaN comes last.
KERNEL max_abs(REDUCE_PARAMS) {
  __shared__ i64 block_largest;
  if (threadIdx.x == 0) block_largest = 0;
  __syncthreads();
  i64 largest = 0;
  for (i64 i = first * WIDTH + thread_index(); i < last * WIDTH; i += (i64)gridDim.x * THREADS)
    largest = max(largest, __double_as_longlong(a[i + offset_a * WIDTH]) & 0x7fffffffffffffffLL);
  atomicMax(&block_largest, largest);
  __syncthreads();
  if (threadIdx.x == 0) partials[blockIdx.x] = __longlong_as_double(min(block_largest, 0x7ff0000000000000LL));
}
