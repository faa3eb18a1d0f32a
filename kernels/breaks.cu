// What is derived from listed breakpoints. Macros: ITEMS for each thread of `strays`.
#include "mesh.cuh"

// *farthest = the largest distance of an inner x from m's breakpoint, or NaN unless the x increase.
KERNEL strays(double* farthest, const double* __restrict__ xs, MESH_PARAMS(m)) {
  MESH(m);
  double distance = 0;
  bool increasing = true;
#pragma unroll
  for (int k = 0; k < ITEMS; k++) {
    i64 i = min(((i64)blockIdx.x * ITEMS + k) * THREADS + threadIdx.x, m.n - 1);
    double x = xs[i];
    increasing &= x < xs[i + 1];
    distance = fmax(distance, fabs(x - m.at(i)));
  }
  for (int reach = 16; reach > 0; reach /= 2) distance = fmax(distance, __shfl_xor_sync(~0u, distance, reach));
  if (!__all_sync(~0u, increasing)) distance = quiet_nan();
  if (threadIdx.x % 32 == 0) raise_to(farthest, distance);
}

// buckets[b] = the number of inner breakpoints in the buckets before b.
KERNEL fill_buckets(int* __restrict__ buckets, MESH_PARAMS(m)) {
  MESH(m);
  i64 b = thread_index(), from = 0, to = m.n - 1;
  if (b > 2 * m.n) return;
  while (from < to) {
    i64 mid = (from + to + 1) / 2;
    if (m.bucket_of(m.breaks[mid]) < b) from = mid; else to = mid - 1;
  }
  buckets[b] = from;
}

// The first and the last of the breakpoints of so many cells, side by side.
KERNEL ends(double* dst, const double* breaks, i64 cells) {
  if (threadIdx.x < 2) dst[threadIdx.x] = breaks[threadIdx.x * cells];
}
