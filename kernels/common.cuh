// Indices, rows and sums. The launcher defines THREADS, the size of a block.
#pragma once

typedef long long i64;

#define KERNEL extern "C" __global__ __launch_bounds__(THREADS) void

__device__ inline i64 thread_index() { return (i64)blockIdx.x * THREADS + threadIdx.x; }

__device__ inline double quiet_nan() { return __longlong_as_double(0x7ff8000000000000LL); }

// (-1)^k
__device__ inline double sign_of(int k) { return k & 1 ? -1.0 : 1.0; }

// Copies row i, or zeros if there is none. Rows of even width are aligned for 16-byte loads.
template <int Width>
__device__ inline void load_row(double* row, const double* __restrict__ rows, i64 len, i64 i) {
  bool exists = i >= 0 && i < len;
  if (Width % 2 == 0) {
#pragma unroll
    for (int k = 0; k < Width / 2; k++) {
      double2 pair = exists ? ((const double2*)rows)[i * (Width / 2) + k] : make_double2(0, 0);
      row[2 * k] = pair.x;
      row[2 * k + 1] = pair.y;
    }
  } else {
#pragma unroll
    for (int k = 0; k < Width; k++) row[k] = exists ? rows[i * Width + k] : 0;
  }
}

// Every thread of the block stores its row as number first + threadIdx.x, if that is below len.
// Narrow rows pass through shared memory, so that the writes coalesce.
template <int Width>
__device__ inline void store_rows(double* __restrict__ rows, i64 len, i64 first, const double* row) {
  int count = (int)min(len - first, (i64)THREADS);
  rows += first * Width;
  if constexpr (Width > 32) {
    if (threadIdx.x < count)
      for (int k = 0; k < Width; k++) rows[threadIdx.x * Width + k] = row[k];
  } else {
    constexpr int Pitch = Width | 1;  // odd, to spread over the banks
    __shared__ double stage[THREADS * Pitch];
#pragma unroll
    for (int k = 0; k < Width; k++) stage[threadIdx.x * Pitch + k] = row[k];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < Width; k++) {
      int at = k * THREADS + threadIdx.x;
      if (at < count * Width) rows[at] = stage[at / Width * Pitch + at % Width];
    }
    __syncthreads();
  }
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

// Returns the sum of x over the threads before this one, and sets all to the sum over the block. The order is fixed.
__device__ inline double block_scan(double x, double& all) {
  __shared__ double warps[THREADS / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int step = 1; step < 32; step *= 2) {
    double lower = __shfl_up_sync(~0u, x, step);
    if (lane >= step) x += lower;
  }
  if (lane == 31) warps[warp] = x;
  double before = __shfl_up_sync(~0u, x, 1);
  if (lane == 0) before = 0;
  __syncthreads();
  all = 0;
  for (int w = 0; w < THREADS / 32; w++) {
    if (w == warp) before += all;
    all += warps[w];
  }
  __syncthreads();
  return before;
}

// One entry of a sparse table, whose output k has the entries from starts[k] to starts[k+1].
struct alignas(16) Term {
  int a, b;
  double weight;
};
