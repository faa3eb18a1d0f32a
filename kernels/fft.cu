// One pass of Stockham's FFT over channels of n complex values. It merges RADIX transforms of length `done`, a power of
// two, into one.
// Macros: RADIX, which is 3, 5 or a power of two up to 16; FIRST, if done is 1; ROOTS of unity of that order.
#include "common.cuh"
#include "complex.cuh"

// The transform of every Stride-th value of in.
template <int Length, int Stride>
__device__ inline void small_fft(double2* out, const double2* in) {
  const double2 roots[] = {ROOTS};
  if constexpr (Length % 2 == 1) {
#pragma unroll
    for (int k = 0; k < Length; k++) {
      out[k] = in[0];
#pragma unroll
      for (int r = 1; r < Length; r++) out[k] = out[k] + roots[k * r % Length] * in[r];
    }
  } else {
    small_fft<Length / 2, 2 * Stride>(out, in);
    small_fft<Length / 2, 2 * Stride>(out + Length / 2, in + Stride);
#pragma unroll
    for (int k = 0; k < Length / 2; k++) {
      double2 even = out[k], odd = k ? roots[k * Stride] * out[k + Length / 2] : out[Length / 2];
      out[k] = even + odd;
      out[k + Length / 2] = even - odd;
    }
  }
}

KERNEL fft_pass(double2* __restrict__ dst, const double2* __restrict__ src, i64 channels, i64 n, i64 done) {
  // Spare threads repeat the last group, as store_rows needs the whole block.
  i64 groups = n / RADIX, group = min(thread_index(), channels * groups - 1);
  i64 channel = group / groups, j = group - channel * groups, k = j & (done - 1);
  double turns = (double)k / (double)(done * RADIX);
  double2 in[RADIX], out[RADIX];
#pragma unroll
  for (int r = 0; r < RADIX; r++) in[r] = src[channel * n + j + r * groups];
#pragma unroll
  for (int r = 1; r < RADIX && !FIRST; r++) in[r] = root_of_unity(r * turns) * in[r];
  small_fft<RADIX, 1>(out, in);
  if constexpr (FIRST) {
    store_rows<2 * RADIX>((double*)dst, 0, channels * groups, {0, thread_index()}, (double*)out);
  } else if (group == thread_index()) {
#pragma unroll
    for (int r = 0; r < RADIX; r++) dst[channel * n + (j - k) * RADIX + k + r * done] = out[r];
  }
}
