// One pass of Stockham's FFT over channels of 2^log_n complex values: RADIX transforms of length done become one.
// Macros: LOG_RADIX, from 1 to 3.
#include "common.cuh"
#include "complex.cuh"

constexpr int RADIX = 1 << LOG_RADIX;

// The transform of every Stride-th value of in.
template <int Length, int Stride>
__device__ inline void small_fft(double2* out, const double2* in) {
  if constexpr (Length == 1) {
    out[0] = in[0];
  } else {
    constexpr double half_root2 = 0.70710678118654752440;
    const double2 eighths[] = {{1, 0}, {half_root2, -half_root2}, {0, -1}, {-half_root2, -half_root2}};
    small_fft<Length / 2, 2 * Stride>(out, in);
    small_fft<Length / 2, 2 * Stride>(out + Length / 2, in + Stride);
#pragma unroll
    for (int k = 0; k < Length / 2; k++) {
      double2 even = out[k], odd = eighths[k * 8 / Length] * out[k + Length / 2];
      out[k] = even + odd;
      out[k + Length / 2] = even - odd;
    }
  }
}

KERNEL fft_pass(double2* __restrict__ dst, const double2* __restrict__ src, i64 channels, i64 log_n, i64 done) {
  i64 groups = 1LL << (log_n - LOG_RADIX), channel = thread_index() >> (log_n - LOG_RADIX);
  if (channel >= channels) return;
  i64 j = thread_index() & (groups - 1), k = j & (done - 1);
  double turns = (double)k / (double)(done * RADIX);
  double2 in[RADIX], out[RADIX];
#pragma unroll
  for (int r = 0; r < RADIX; r++) in[r] = src[(channel << log_n) + j + r * groups];
#pragma unroll
  for (int r = 1; r < RADIX; r++) in[r] = root_of_unity(r * turns) * in[r];
  small_fft<RADIX, 1>(out, in);
#pragma unroll
  for (int r = 0; r < RADIX; r++) dst[(channel << log_n) + (j - k) * RADIX + k + r * done] = out[r];
}
