// Indices, rows and sums. The launcher defines THREADS, the size of a block. For several members it also defines MANY,
// and where fewer threads than a block work together, LOG_TEAM, the base-2 logarithm of their number.
#pragma once

#ifndef MANY
#define MANY 0
#endif
#ifdef LOG_TEAM
constexpr int Team = 1 << LOG_TEAM;
#else
constexpr int Team = THREADS;
#endif

typedef long long i64;

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void

__device__ inline i64 thread_index() { return (i64)blockIdx.x * THREADS + threadIdx.x; }

// Item `index` of a member.
struct Item {
  i64 member, index;
};

// For numbers that are not negative. A division of 64 bits costs several times one of 32.
__device__ inline i64 quotient_of(i64 a, i64 b) { return (a | b) >> 32 ? a / b : (i64)((unsigned)a / (unsigned)b); }
__device__ inline i64 remainder_of(i64 a, i64 b) { return a - quotient_of(a, b) * b; }

// Splits a flat index over count members of len items each. Past the last item, the index is len or more.
__device__ inline Item item_at(i64 flat, i64 count, i64 len) {
  if (!MANY) return {0, flat};
  i64 member = min(quotient_of(flat, len), count - 1);
  return {member, flat - member * len};
}

__device__ inline double quiet_nan() { return __longlong_as_double(0x7ff8000000000000LL); }

// (-1)^k
__device__ inline double sign_of(int k) { return k & 1 ? -1.0 : 1.0; }

// Copies Count values, or zeros if they do not exist. Aligned ones come 16 bytes at a time, and the cache drops them first if this is their Last use.
template <int Count, bool Aligned, bool Last = false>
__device__ inline void load_values(double* dst, const double* __restrict__ src, bool exist = true) {
  constexpr int Pairs = Aligned ? Count / 2 : 0;
#pragma unroll
  for (int k = 0; k < Pairs; k++) {
    double2 pair = !exist ? make_double2(0, 0) : Last ? __ldcs((const double2*)src + k) : ((const double2*)src)[k];
    dst[2 * k] = pair.x;
    dst[2 * k + 1] = pair.y;
  }
#pragma unroll
  for (int k = 2 * Pairs; k < Count; k++) dst[k] = exist ? src[k] : 0;
}

// Copies row i, or zeros if there is none. Rows of even width are aligned.
template <int Width, bool Last = false>
__device__ inline void load_row(double* row, const double* __restrict__ rows, i64 len, i64 i) {
  load_values<Width, Width % 2 == 0, Last>(row, rows + i * Width, i >= 0 && i < len);
}

// Stores each thread's row as the given item, unless its index is len or more. All threads of the block must call it,
// and for a lone member their indices are consecutive. Narrow rows pass through shared memory, so the writes coalesce.
template <int Width, bool Last = false>
__device__ inline void store_rows(double* __restrict__ rows, i64 stride, i64 len, Item item, const double* row) {
  i64 start = item.index < len ? item.member * stride + item.index * Width : -1;
  if constexpr (Width > 32) {
    if (start >= 0)
      for (int k = 0; k < Width; k++) rows[start + k] = row[k];
  } else {
    constexpr int Pitch = Width | 1;  // odd, to spread over the banks
    __shared__ double stage[THREADS * Pitch];
    __shared__ i64 starts[MANY ? THREADS : 1];
    i64 first = item.index - threadIdx.x;
    int count = (int)min(len - first, (i64)THREADS);
    if (MANY) starts[threadIdx.x] = start;
#pragma unroll
    for (int k = 0; k < Width; k++) stage[threadIdx.x * Pitch + k] = row[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Width; k++) {
      int at = k * THREADS + threadIdx.x, owner = at / Width;
      if (MANY ? starts[owner] < 0 : at >= count * Width) continue;
      double *to = rows + (MANY ? starts[owner] + at % Width : first * Width + at), value = stage[owner * Pitch + at % Width];
      if (Last) __stcs(to, value); else *to = value;
    }
    __syncthreads();
  }
}

// *largest = max(*largest, size), where neither is negative and a NaN wins. The bits order as the sizes do.
__device__ inline void raise_to(double* largest, double size) {
  unsigned long long bits = __double_as_longlong(size) & ~0ULL >> 1, *word = (unsigned long long*)largest;
  if (bits > *word) atomicMax(word, bits);
}

// raise_to for a whole warp, which may round the size up.
__device__ inline void raise_bound(double* largest, double size) {
  int high = __double2hiint(size) & 0x7fffffff;
  for (int reach = 16; reach > 0; reach /= 2) high = max(high, __shfl_xor_sync(~0u, high, reach));
  if (threadIdx.x % 32 == 0) raise_to(largest, __hiloint2double(high, -1));
}

// A sum that carries its rounding error.
struct Total {
  double sum = 0, lost = 0;
  __device__ void add(double x) {
    double next = __dadd_rn(sum, x), part = next - sum;
    lost += (sum - (next - part)) + __dsub_rn(x, part);
    sum = next;
  }
  __device__ double value() const { return sum + lost; }
};

// Returns the sum of x over the threads of the team that come before this one, and sets all to the team's sum.
// The order is fixed, and a small team gets the same sums as a whole block whose other threads hold zeros.
__device__ inline double team_scan(double x, double& all) {
  constexpr int Lanes = Team < 32 ? Team : 32, Warps = Team / Lanes;
  int lane = threadIdx.x % Lanes, warp = threadIdx.x / 32;
  for (int step = 1; step < Lanes; step *= 2) {
    double lower = __shfl_up_sync(~0u, x, step, Lanes);
    if (lane >= step) x += lower;
  }
  double before = __shfl_up_sync(~0u, x, 1, Lanes);
  if (lane == 0) before = 0;
  if constexpr (Warps == 1) {
    all = __shfl_sync(~0u, x, Lanes - 1, Lanes);
  } else {
    __shared__ double warps[THREADS / 32];
    if (lane == 31) warps[warp] = x;
    __syncthreads();
    all = 0;
    for (int w = 0; w < Warps; w++) {
      if (w == warp % Warps) before += all;
      all += warps[warp / Warps * Warps + w];
    }
    __syncthreads();
  }
  return before;
}

// The index of this thread's team in the grid, and of the thread in its team.
__device__ inline i64 team_index() { return (i64)blockIdx.x * (THREADS / Team) + threadIdx.x / Team; }
__device__ inline int team_lane() { return threadIdx.x % Team; }

// One entry of a sparse table, whose output k has the entries [starts[k], starts[k+1]).
struct alignas(16) Term {
  int a, b;
  double weight;
};
