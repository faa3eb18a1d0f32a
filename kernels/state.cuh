// The state of a recursive filter. Macro: ORDER.
#pragma once
#include "common.cuh"

struct State {
  double v[ORDER] = {};

  __device__ static State load(const double* from) {
    State s;
    load_row<ORDER>(s.v, from, 1, 0);
    return s;
  }

  __device__ void store(double* to) const {
#pragma unroll
    for (int i = 0; i < ORDER; i++) to[i] = v[i];
  }

  // Returns this + m·s. Zeros in s stay out of it, since a power of an unstable system may have overflowed.
  __device__ State plus(const double* __restrict__ m, const State& s) const {
    State sum = *this;
#pragma unroll
    for (int k = 0; k < ORDER; k++)
#pragma unroll
      for (int i = 0; i < ORDER; i++) {
        double entry = __ldg(m + i * ORDER + k);
        if (s.v[k] != 0) sum.v[i] += entry * s.v[k];
      }
    return sum;
  }
};

// A system's table holds Direct, In, Out, and then the powers A^(2^k).
__device__ inline const double* power_of(const double* table, i64 k) { return table + 1 + 2 * ORDER + k * ORDER * ORDER; }
