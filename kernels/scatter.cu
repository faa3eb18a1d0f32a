// Monomials at points, and weighted sums over neighbours.
// Macros: LANES, the threads that share a row of weights; a power of two up to 32.
#include "common.cuh"

// dst[i][j] = scalar_j * prod_a points[i][a]^exponent_ja, where row j of basis is the scalar and the exponents.
KERNEL vandermonde(double* __restrict__ dst, i64 len, i64 terms, const double* __restrict__ points, i64 dim,
                   const double* __restrict__ basis) {
  i64 at = thread_index(), i = at / terms;
  if (i >= len) return;
  const double* term = basis + (at - i * terms) * (dim + 1);
  double value = term[0];
  for (int axis = 0; axis < dim; axis++) {
    double x = points[i * dim + axis];
    for (int n = (int)term[1 + axis]; n > 0; n /= 2, x *= x)
      if (n & 1) value *= x;
  }
  dst[at] = value;
}

// dst[i] = w_0 f_0 + sum_j w_j (f_j - f_0), where f_j is the value at neighbour j of row i.
KERNEL gather(double* __restrict__ dst, i64 len, const double* __restrict__ weights, i64 count,
              const int* __restrict__ neighbours, i64 pitch, const double* __restrict__ values) {
  i64 own = thread_index() / LANES, i = min(own, len - 1);  // every lane must reach the shuffles
  int lane = threadIdx.x % LANES;
  weights += i * count;
  neighbours += i * pitch;
  double nearest = values[neighbours[0]], sum = 0;
  for (int j = 1 + lane; j < count; j += LANES) sum += weights[j] * (values[neighbours[j]] - nearest);
  for (int step = LANES / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step, LANES);
  if (lane == 0 && own < len) dst[i] = weights[0] * nearest + sum;
}
