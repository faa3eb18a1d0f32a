// sum of width * a[0], or of width * a[k] * b[k] / (2k+1), over the cells [first, last).
// A member has `parts` teams. Each adds up every parts-th run of Team cells, in a fixed order, and the host adds the rest.
// Macros: WIDTH of a; WIDTH_B of b, which is 0 if there is no b.
#include "legendre.cuh"
#include "mesh.cuh"

constexpr int Shared = WIDTH < WIDTH_B ? WIDTH : WIDTH_B;

// The mean over a cell of x, or of x*y. Narrow rows come in 16-byte loads.
__device__ inline double mean(const double* __restrict__ x, double weight_x, const double* __restrict__ y, double weight_y) {
  if constexpr (WIDTH_B == 0) {
    return weight_x * x[0];
  } else {
    double row_x[WIDTH], row_y[WIDTH_B + 1], sum = 0;
    if constexpr (WIDTH <= 16 && WIDTH_B <= 16) {
      load_row<WIDTH>(row_x, x, 1, 0);
      load_row<WIDTH_B>(row_y, y, 1, 0);
      x = row_x, y = row_y;
    }
#pragma unroll ROW_UNROLL
    for (int k = 0; k < Shared; k++) sum += legendre.square[k] * (weight_x * x[k]) * (weight_y * y[k]);
    return sum;
  }
}

KERNEL integrate(double* __restrict__ partials, i64 count, i64 parts, i64 first, i64 last,
                 const double* __restrict__ a, i64 stride_a, i64 offset_a, double weight_a,
                 const double* __restrict__ b, i64 stride_b, i64 offset_b, double weight_b, MESH_PARAMS(m)) {
  MESH(m);
  constexpr int Batch = Team < THREADS ? 1 : 4;  // cells in flight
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
  if (team_lane() == 0 && part < parts) partials[team_index()] = all;
}
