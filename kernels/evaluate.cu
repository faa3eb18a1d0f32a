// dst[i] = sum_k row[k] P_k(2t-1), for the row and place t of xs[i].
// Macros: WIDTH; KIND of mesh; OUTSIDE, what lies beyond it; PAIRS of points for each thread;
// PITCH, if the block holds all rows in shared memory, as so many pairs each; or else
// GUIDE, if it holds that many buckets of an uneven list there, evenly picked.
#include "legendre.cuh"
#include "outside.cuh"

#ifndef PITCH
#define PITCH 0
#endif
#ifndef GUIDE
#define GUIDE 0
#endif

extern __shared__ double2 shared[];

constexpr bool Stays = PITCH || GUIDE;  // a block takes many points, to repay what it has copied
constexpr int Run = PITCH && PITCH % 8 == 0 ? 8 : 1;  // pairs of coefficients that are read together

// Swaps two words if flag is 1. The selecting unit is the bottleneck, so one of them moves by a product with the flag.
__device__ inline void swap_if(int flag, int& a, int& b) {
  int old = a;
  a = flag ? b : a;
  asm("{.reg .pred p; setp.ne.s32 p, %2, 0; @p mul.lo.s32 %0, %1, %2;}" : "+r"(b) : "r"(old), "r"(flag));
}

// Run number `run` of a cell's coefficients. The last may be padding.
__device__ inline void load_run(double2* pairs, const double* __restrict__ rows, i64 cell, int run) {
  if (!PITCH) {
    const double* at = rows + cell * WIDTH + 2 * run;
    pairs[0] = WIDTH % 2 == 0 ? __ldg((const double2*)at) : make_double2(__ldg(at), 2 * run + 1 < WIDTH ? __ldg(at + 1) : 0);
    return;
  }
  // Eight pairs fill the banks once. Eight neighbouring threads read them each in another order, so that they never
  // meet in a bank, whatever their cells. Then each sorts its own.
  int order = threadIdx.x % Run, start = 16 * ((int)cell * PITCH + run * Run + order);
  int4 words[Run];
#pragma unroll
  for (int j = 0; j < Run; j++) words[j] = *(const int4*)((const char*)shared + (start ^ 16 * j));
#pragma unroll
  for (int bit = 1; bit < Run; bit *= 2) {
#pragma unroll
    for (int j = 0; j < Run; j++) {
      if (j & bit) continue;
      int4 &a = words[j], &b = words[j | bit];
      int flag = order / bit % 2;
      swap_if(flag, a.x, b.x), swap_if(flag, a.y, b.y), swap_if(flag, a.z, b.z), swap_if(flag, a.w, b.w);
    }
  }
#pragma unroll
  for (int j = 0; j < Run; j++) pairs[j] = make_double2(__hiloint2double(words[j].y, words[j].x), __hiloint2double(words[j].w, words[j].z));
}

// The guide has every 2^shift-th bucket.
__device__ inline int guide_shift(const Mesh& m) { return 32 - __clz((unsigned)(2 * m.n - 1) / max(GUIDE, 1)); }

struct Place {
  double x, t;
  i64 cell;
  bool none;  // the function has no value there, or 0

  __device__ Place(double point, const Mesh& m, double2 reach) : x(stand_in<OUTSIDE>(point, m.lo, m.hi)) {
    none = lies_beyond<OUTSIDE>(point, m, reach);
    cell = GUIDE ? m.locate_near(x, t, (const int*)shared, guide_shift(m)) : m.locate(x, t);
  }

  __device__ double value(const double* __restrict__ rows) const {
    double2 pairs[Run];
    double sum = legendre_sum<WIDTH, WIDTH>(2 * t - 1, [&](int k) {
      if ((k + 1) % (2 * Run) == 0 || k == WIDTH - 1) load_run(pairs, rows, cell, k / (2 * Run));
      return k % 2 ? pairs[k / 2 % Run].y : pairs[k / 2 % Run].x;
    });
    if (none) return OUTSIDE == UNKNOWN ? quiet_nan() : 0;
    return WIDTH == 1 && x != x ? x : sum;
  }
};

__device__ inline double value_at(double x, const Mesh& m, double2 reach, const double* __restrict__ rows) { return Place(x, m, reach).value(rows); }

#if MANY

// A thread locates a point once for a group of members. A member's values may start at an odd index, so they are not moved in pairs.
KERNEL evaluate(double* dst, i64 dst_stride, const double* xs, i64 xs_stride, i64 count, i64 n, i64 group,
                const double* __restrict__ rows, i64 stride, MESH_PARAMS(m), double reach_lo, double reach_hi) {
  MESH(m);
  m.kind = KIND;
  auto [g, i] = item_at(thread_index(), (count + group - 1) / group, n);
  if (i >= n) return;
  constexpr int Batch = WIDTH <= 8 ? 4 : 1;  // members in flight
  i64 first = g * group, last = min(first + group, count);
  Place place(xs[first * xs_stride + i], m, {reach_lo, reach_hi});
  for (; first < last; first += Batch) {
    double values[Batch];
#pragma unroll
    for (int k = 0; k < Batch; k++) values[k] = place.value(rows + min(first + k, last - 1) * stride);
#pragma unroll
    for (int k = 0; k < Batch; k++)
      if (first + k < last) __stcs(dst + (first + k) * dst_stride + i, values[k]);
  }
}

#else

// Points are loaded with the streaming hint, so that they do not evict the rows from the cache.
__device__ inline void load_points(double2* x, const double* xs, i64 first, i64 pairs) {
#pragma unroll
  for (int p = 0; p < PAIRS; p++)
    x[p] = first + p * THREADS < pairs ? __ldcs((const double2*)xs + first + p * THREADS) : make_double2(0, 0);
}

// A point waits for memory twice, for itself and for its row. Full occupancy hides that latency, but leaves 32 registers
// for each thread: enough for a narrow row on a dyadic mesh, that is zero or unknown outside.
#if !PITCH && __CUDA_ARCH__ == 900 && WIDTH <= 8 && KIND == 0 && (OUTSIDE == 0 || OUTSIDE == 4)
#undef KERNEL
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, 2048 / THREADS) void
#endif
#if GUIDE
#undef KERNEL
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, 1) void
#endif

KERNEL evaluate(double* dst, const double* xs, i64 n, const double* __restrict__ rows, MESH_PARAMS(m), double reach_lo, double reach_hi) {
  MESH(m);
  m.kind = KIND;
  i64 first = (i64)blockIdx.x * (THREADS * PAIRS) + threadIdx.x, stride = (i64)gridDim.x * (THREADS * PAIRS);
  double2 x[PAIRS], next[PAIRS];
  load_points(next, xs, first, n / 2);
  for (int i = threadIdx.x; PITCH && i < m.n * WIDTH; i += THREADS) ((double*)shared)[i / WIDTH * 2 * PITCH + i % WIDTH] = rows[i];
  for (int i = threadIdx.x; GUIDE && i <= GUIDE; i += THREADS) ((int*)shared)[i] = m.buckets[min((i64)i << guide_shift(m), 2 * m.n)];
  if (Stays) __syncthreads();
  if (first == 0 && n % 2 == 1) dst[n - 1] = value_at(xs[n - 1], m, {reach_lo, reach_hi}, rows);
  for (; first < n / 2; first += stride) {
#pragma unroll
    for (int p = 0; p < PAIRS; p++) x[p] = next[p];
    if (Stays) load_points(next, xs, first + stride, n / 2);
#pragma unroll
    for (int p = 0; p < PAIRS; p++)
      if (first + p * THREADS < n / 2)
        __stcs((double2*)dst + first + p * THREADS, make_double2(value_at(x[p].x, m, {reach_lo, reach_hi}, rows), value_at(x[p].y, m, {reach_lo, reach_hi}, rows)));
    if (!Stays) break;  // the grid covers all points
  }
}

#endif
