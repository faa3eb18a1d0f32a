// Many functions in one buffer: their values, their inner products with f, and their weighted sum.
// Macros: WIDTH of the longest row in play; OWN, that of a packed row.
#include "resample.cu"

#define PACK_PARAMS const double *__restrict__ cells, const double *__restrict__ starts

// A packed cell is its two ends and then its row.
constexpr int STRIDE = OWN + 2;

// The last cell of a range that starts at or before x, or else the first.
__device__ inline i64 find_cell(const double* __restrict__ cells, i64 from, i64 to, double x) {
  while (to - from > 1) {
    i64 mid = (from + to) / 2;
    if (cells[mid * STRIDE] <= x) from = mid; else to = mid;
  }
  return from;
}

// row = the polynomial whose row on [lo, hi] is c, expanded on [x0, x1].
__device__ inline void onto(double* row, double x0, double x1, const double* __restrict__ c, int width, double lo, double hi) {
  double padded[WIDTH];
  bool whole = x0 == lo && x1 == hi;
#pragma unroll ROW_UNROLL
  for (int k = 0; k < WIDTH; k++) {
    padded[k] = k < width ? c[k] : 0;
    row[k] = whole ? padded[k] : 0;
  }
  if (!whole) restrict_row(row, padded, (x0 - lo) / (hi - lo), (x1 - x0) / (hi - lo));
}

// dst[i][j] = function j at xs[i], or dst[i] = function which[i] at xs[i].
KERNEL evaluate_pack(double* __restrict__ dst, i64 len, i64 columns, const double* __restrict__ xs,
                     const double* __restrict__ which, PACK_PARAMS, double closed) {
  i64 at = thread_index(), i = at / columns;
  if (i >= len) return;
  i64 j = which ? (i64)which[i] : at - i * columns, from = (i64)starts[j], to = (i64)starts[j + 1];
  double x = xs[i], value = x != x ? x : 0;
  if (from < to) {
    const double* cell = cells + find_cell(cells, from, to, x) * STRIDE;
    double lo = cell[0], hi = cell[1];
    if (x >= lo && (x < hi || x == hi && hi == closed))
      value = legendre_sum<OWN, ROW_UNROLL>(2 * ((x - lo) / (hi - lo)) - 1, [&](int k) { return cell[2 + k]; });
  }
  dst[at] = value;
}

// The integral of a packed cell times cell i of f, where they overlap.
__device__ inline double overlap(const double* __restrict__ cell, const double* __restrict__ f, i64 width, const Mesh& m, i64 i) {
  double left = m.at(i), right = m.at(i + 1), x0 = fmax(cell[0], left), x1 = fmin(cell[1], right);
  if (x0 >= x1) return 0;
  double a[WIDTH], b[WIDTH], mean = 0;
  onto(a, x0, x1, cell + 2, OWN, cell[0], cell[1]);
  onto(b, x0, x1, f + i * width, (int)width, left, right);
#pragma unroll ROW_UNROLL
  for (int k = 0; k < OWN; k++) mean += legendre.square[k] * a[k] * b[k];
  return mean * (x1 - x0);
}

// dst[j] = the integral of function j times f. Each piece of their merged mesh starts at a breakpoint of one or the
// other, so the lanes of a function share out first its breakpoints and then those of f.
KERNEL dot_pack(double* __restrict__ dst, i64 len, i64 lanes, PACK_PARAMS, const double* __restrict__ f, i64 width,
                MESH_PARAMS(m)) {
  MESH(m);
  i64 own = thread_index() / lanes, j = min(own, len - 1);  // every lane must reach the shuffles
  i64 lane = threadIdx.x % lanes, from = (i64)starts[j], to = (i64)starts[j + 1];
  double sum = 0, t;
  for (i64 c = from + lane; c < to; c += lanes) {
    const double* cell = cells + c * STRIDE;
    if (cell[0] >= m.lo && cell[0] < m.hi) sum += overlap(cell, f, width, m, m.locate(cell[0], t));
  }
  if (from < to) {
    double lo = cells[from * STRIDE], hi = cells[(to - 1) * STRIDE + 1];
    for (i64 i = m.locate(fmin(fmax(lo, m.lo), m.hi), t) + lane; i < m.n && m.at(i) < hi; i += lanes) {
      const double* cell = cells + find_cell(cells, from, to, m.at(i)) * STRIDE;
      if (m.at(i) > cell[0]) sum += overlap(cell, f, width, m, i);
    }
  }
  for (int step = (int)lanes / 2; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step, (int)lanes);
  if (lane == 0 && own < len) dst[j] = sum;
}

// Row i of dst = the sum of weights[j] * function j over the entries (j, packed cell) that cover cell i of m.
KERNEL combine_pack(double* __restrict__ dst, MESH_PARAMS(m), const double* __restrict__ cells,
                    const double* __restrict__ weights, const double* __restrict__ firsts, const int2* __restrict__ entries) {
  MESH(m);
  i64 i = min(thread_index(), m.n - 1);
  double x0 = m.at(i), x1 = m.at(i + 1), sum[WIDTH] = {}, row[WIDTH];
  for (i64 e = (i64)firsts[i]; e < (i64)firsts[i + 1]; e++) {
    const double *cell = cells + (i64)entries[e].y * STRIDE, weight = weights[entries[e].x];
    onto(row, x0, x1, cell + 2, OWN, cell[0], cell[1]);
#pragma unroll ROW_UNROLL
    for (int k = 0; k < WIDTH; k++) sum[k] += weight * row[k];
  }
  store_rows<WIDTH>(dst, 0, m.n, {0, thread_index()}, sum);
}
