// sum of width * a[0], or of width * a[k] * b[k] / (2k+1), over the cells [first, last).
// A member has `parts` teams. Each adds up every parts-th run of Team cells, in a fixed order, and the host adds the rest.
// Macros: WIDTH of a; WIDTH_B of b, which is 0 if there is no b.
#include "legendre.cuh"
#include "mesh.cuh"

constexpr int Shared = WIDTH < WIDTH_B ? WIDTH : WIDTH_B;

// Adds the terms of Count coefficients from first on. They are loaded together, so that each sector of memory is used
// whole while it is in the cache.
template <int Count>
__device__ inline void add_products(double& sum, int first, const double* __restrict__ x, double weight_x,
                                    const double* __restrict__ y, double weight_y) {
  double row_x[Count + 1], row_y[Count + 1];
  load_values<Count, WIDTH % 2 == 0>(row_x, x + first);
  load_values<Count, WIDTH_B % 2 == 0>(row_y, y + first);
#pragma unroll
  for (int k = 0; k < Count; k++) sum += legendre.square[first + k] * (weight_x * row_x[k]) * (weight_y * row_y[k]);
}

// The mean over a cell of x, or of x*y.
__device__ inline double mean(const double* __restrict__ x, double weight_x, const double* __restrict__ y, double weight_y) {
  if (WIDTH_B == 0) return weight_x * x[0];
  constexpr int Chunk = 32;
  double sum = 0;
#pragma unroll 1
  for (int first = 0; first + Chunk <= Shared; first += Chunk) add_products<Chunk>(sum, first, x, weight_x, y, weight_y);
  add_products<Shared % Chunk>(sum, Shared - Shared % Chunk, x, weight_x, y, weight_y);
  return sum;
}

// Asking for few blocks on a multiprocessor frees the registers to keep a whole batch of loads in flight.
// BenchmarkIntegrate in package cuda chose this and Chunk.
#undef KERNEL
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, 2) void

KERNEL integrate(double* __restrict__ partials, i64 count, i64 parts, i64 first, i64 last,
                 const double* __restrict__ a, i64 stride_a, i64 offset_a, double weight_a,
                 const double* __restrict__ b, i64 stride_b, i64 offset_b, double weight_b, MESH_PARAMS(m)) {
  MESH(m);
  constexpr int Batch = 4;  // cells in flight
  auto [member, part] = item_at(team_index(), count, parts);
  a += member * stride_a + offset_a * WIDTH, b += member * stride_b + offset_b * WIDTH_B;
  Total total;
  for (i64 i = first + part * Team + team_lane(); i < last; i += Batch * parts * Team) {
    double sum = 0;
#pragma unroll
    for (int n = 0; n < Batch; n++) {
      i64 at = i + n * parts * Team, cell = min(at, last - 1);
      double value = mean(a + cell * WIDTH, weight_a, b + cell * WIDTH_B, weight_b) * m.width(cell);
      sum += at < last ? value : 0;
    }
    total.add(sum);
  }
  double all;
  team_scan(total.value(), all);
  // A block writes its sums together, as they may go over the bus.
  constexpr int Teams = THREADS / Team;
  __shared__ double sums[Teams];
  if (team_lane() == 0) sums[threadIdx.x / Team] = all;
  __syncthreads();
  i64 at = (i64)blockIdx.x * Teams + threadIdx.x;
  if (threadIdx.x < Teams && at < count * parts) partials[at] = sums[threadIdx.x];
}
