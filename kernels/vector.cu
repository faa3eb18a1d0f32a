// y = alpha |x| and y = alpha x + beta y, where y may be x; and y = x in another precision.
#include "vector.cuh"

// Sets each number of y to f(x, y). Both vectors have room for whole packs.
template <class F>
__device__ inline void update(Pack* y, const Pack* x, i64 packs, bool read_y, F f) {
  i64 first = (i64)blockIdx.x * (THREADS * ITEMS) + threadIdx.x;
  Pack xs[ITEMS] = {}, ys[ITEMS] = {};
#pragma unroll
  for (int n = 0; n < ITEMS; n++) {
    i64 at = first + n * THREADS;
    if (at < packs) xs[n] = x[at];
    if (at < packs && read_y) ys[n] = y[at];
  }
#pragma unroll
  for (int n = 0; n < ITEMS; n++) {
#pragma unroll
    for (int k = 0; k < Numbers; k++) ys[n].set(k, f(xs[n].get(k), ys[n].get(k)));
    if (first + n * THREADS < packs) y[first + n * THREADS] = ys[n];
  }
}

KERNEL scaled_abs(Pack* y, const Pack* x, i64 packs, double alpha_re, double alpha_im) {
  update(y, x, packs, false, [=](double2 z, double2) {
    double size = modulus(z), unit = 1;
    if (COMPLEX && sizeof(PART) == 8 && (isinf(size) || size < 0x1p-1022)) {  // alpha may bring it back in range
      unit = isinf(size) ? 2 : 0x1p-54;
      size = modulus((isinf(size) ? 0.5 : 0x1p54) * z);
    }
    return double2{alpha_re * size * unit, alpha_im == 0 ? 0 : alpha_im * size * unit};
  });
}

KERNEL axpby(Pack* y, const Pack* x, i64 packs, double alpha_re, double alpha_im, double beta_re, double beta_im) {
  double2 alpha = {alpha_re, alpha_im}, beta = {beta_re, beta_im};
  bool read_y = beta_re != 0 || beta_im != 0, real = !COMPLEX || (alpha_im == 0 && beta_im == 0);
  update(y, x, packs, read_y, [=](double2 a, double2 b) {
    double2 sum = real ? alpha_re * a : alpha * a;
    return read_y ? sum + (real ? beta_re * b : beta * b) : sum;
  });
}

template <class Y, class X>
__device__ inline void convert(Y* __restrict__ y, const X* __restrict__ x, i64 parts) {
#pragma unroll
  for (int n = 0; n < 4 * ITEMS; n++) {
    i64 at = ((i64)blockIdx.x * (4 * ITEMS) + n) * THREADS + threadIdx.x;
    if (at < parts) y[at] = (Y)x[at];
  }
}

KERNEL from_double(PART* y, const double* x, i64 parts) { convert(y, x, parts); }
KERNEL to_double(double* y, const PART* x, i64 parts) { convert(y, x, parts); }
