// Vectors of real or complex numbers, moved 16 bytes at a time and computed on in double.
// Macros: PART, float or double; COMPLEX, 1 if two parts make a number; ITEMS, the packs in flight for each thread.
#pragma once
#include "common.cuh"
#include "complex.cuh"

constexpr int Parts = 16 / sizeof(PART), Numbers = Parts >> COMPLEX;

struct alignas(16) Pack {
  PART parts[Parts];
  __device__ double2 get(int k) const { return {parts[k << COMPLEX], COMPLEX ? parts[(k << COMPLEX) + COMPLEX] : 0.0}; }
  __device__ void set(int k, double2 z) {
    parts[k << COMPLEX] = (PART)z.x;
    if (COMPLEX) parts[(k << COMPLEX) + COMPLEX] = (PART)z.y;
  }
};

// |z|, which is infinite if either part is. The squares of floats cannot leave the range of a double.
__device__ inline double modulus(double2 z) {
  if (!COMPLEX) return fabs(z.x);
  if (sizeof(PART) == 8) return hypot(z.x, z.y);
  return isinf(z.x) ? fabs(z.x) : isinf(z.y) ? fabs(z.y) : sqrt(z.x * z.x + z.y * z.y);
}
