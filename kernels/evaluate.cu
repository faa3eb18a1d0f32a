// dst[i] = sum_k row[k] P_k(2t-1), for the row and place t of xs[i].
// Macros: WIDTH; KIND of mesh; OUTSIDE, what lies beyond it; PAIRS of points for each thread.
#include "legendre.cuh"
#include "mesh.cuh"

enum { ZERO, EXTRAPOLATE, CLAMP, PERIODIC };

__device__ inline double fold(double x, double lo, double hi) {
  if (OUTSIDE == ZERO || x >= lo && x < hi || x != x) return x;
  if (OUTSIDE == CLAMP) return fmin(fmax(x, lo), hi);
  if (isinf(x)) return quiet_nan();
  if (OUTSIDE == EXTRAPOLATE) return x;
  double past = fmod(x - lo, hi - lo);
  return fmin(lo + (past < 0 ? past + (hi - lo) : past), hi);
}

__device__ inline double value_at(double x, const Mesh& m, const double* __restrict__ rows) {
  x = fold(x, m.lo, m.hi);
  double t, c[WIDTH];
  load_row<WIDTH>(c, rows + m.locate(x, t) * WIDTH, 1, 0);
  double s = 2 * t - 1, b1 = c[WIDTH - 1], b2 = 0;
#pragma unroll
  for (int k = WIDTH - 2; k >= 0; k--) {
    double b = fma(legendre.rise[k] * s, b1, fma(legendre.fall[k], b2, c[k]));
    b2 = b1;
    b1 = b;
  }
  if (OUTSIDE == ZERO && (x < m.lo || x > m.hi)) return 0;
  return x != x ? x : b1;
}

KERNEL evaluate(double* dst, const double* xs, i64 n, const double* __restrict__ rows, MESH_PARAMS(m)) {
  MESH(m);
  m.kind = KIND;
  i64 first = (i64)blockIdx.x * (THREADS * PAIRS) + threadIdx.x;
  // The points stream past the cache, which then keeps the rows.
  double2 x[PAIRS];
#pragma unroll
  for (int p = 0; p < PAIRS; p++)
    if (first + p * THREADS < n / 2) x[p] = __ldcs((const double2*)xs + first + p * THREADS);
#pragma unroll
  for (int p = 0; p < PAIRS; p++)
    if (first + p * THREADS < n / 2)
      __stcs((double2*)dst + first + p * THREADS, make_double2(value_at(x[p].x, m, rows), value_at(x[p].y, m, rows)));
  if (first == 0 && n % 2 == 1) dst[n - 1] = value_at(xs[n - 1], m, rows);
}
