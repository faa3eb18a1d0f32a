// Convolution around an FFT. Each coefficient is a channel of n complex values, whose real parts are the even cells
// and whose imaginary parts are the odd ones. A member has as many channels as the result has coefficients.
#include "common.cuh"
#include "complex.cuh"

KERNEL to_channels(double2* __restrict__ channels, i64 count, i64 member_channels, i64 first_channel, i64 n,
                   const double* __restrict__ rows, i64 stride, i64 len, i64 width) {
  auto [member, j] = item_at(thread_index(), count, n);
  if (j >= n) return;
  first_channel += member * member_channels, rows += member * stride;
  for (i64 k = 0; k < width; k++)
    channels[(first_channel + k) * n + j] = {2 * j < len ? rows[2 * j * width + k] : 0, 2 * j + 1 < len ? rows[(2 * j + 1) * width + k] : 0};
}

// The spectra of the even and the odd cells at one frequency.
struct Phases {
  double2 even, odd;
};

__device__ inline Phases phases(const double2* __restrict__ channel, i64 n, i64 f) {
  double2 z = channel[f], mirror = channel[f ? n - f : 0];
  return {{(z.x + mirror.x) / 2, (z.y - mirror.y) / 2}, {(z.y + mirror.y) / 2, (mirror.x - z.x) / 2}};
}

// Applies the convolution table at each frequency. It writes conjugates, so that a forward FFT inverts them.
KERNEL mix_spectra(double2* __restrict__ dst, const double2* __restrict__ src, i64 count, i64 n, i64 width_a, i64 width,
                   const i64* __restrict__ starts, const Term* __restrict__ terms) {
  auto [member, f] = item_at(thread_index(), count, n);
  if (f >= n) return;
  dst += member * width * n, src += member * width * n;
  double2 delay = root_of_unity((double)f / (double)n);  // by two cells
  for (int k = 0; k < width; k++) {
    double2 even = {0, 0}, odd = {0, 0};
    for (i64 i = starts[k]; i < starts[k + 1]; i++) {
      Term t = terms[i];
      Phases a = phases(src + t.a * n, n, f), b = phases(src + (width_a + t.b) * n, n, f);
      double2 e = a.even * b.even + delay * (a.odd * b.odd), o = a.even * b.odd + a.odd * b.even;
      double next = sign_of(k + t.a + t.b);  // the part that falls in the following cell
      even = even + t.weight * (e + next * (delay * o));
      odd = odd + t.weight * (o + next * e);
    }
    dst[k * n + f] = {even.x - odd.y, -(even.y + odd.x)};
  }
}

KERNEL from_channels(double* __restrict__ rows, i64 stride, i64 count, i64 len, i64 width, const double* __restrict__ channels,
                     i64 n, double step) {
  auto [member, at] = item_at(thread_index(), count, len * width);
  i64 cell = at / width, channel = member * width + at % width;
  if (cell < len) rows[member * stride + at] = sign_of((int)(cell & 1)) * channels[channel * 2 * n + cell] / (double)n * step;
}
