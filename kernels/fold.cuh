// The state of a sum, a maximum or the index of a maximum, and how a block merges its threads' states.
// add takes a thread's terms by rising index. fresh is false for a padding term, which repeats an earlier one.
#pragma once
#include "common.cuh"

__device__ inline double minus_infinity() { return __longlong_as_double(0xfff0000000000000ULL); }

struct Sum {
  double value;
  __device__ static Sum empty() { return {0}; }
  __device__ void add(double x, i64, bool fresh) { value += fresh ? x : 0; }
  __device__ void merge(Sum other) { value += other.value; }
  __device__ Sum shuffled(int step) const { return {__shfl_xor_sync(~0u, value, step)}; }
  __device__ double result() const { return value; }
};

// NaN beats every number, and +0 beats -0, so the order of the terms plays no part.
struct Max {
  double value;
  __device__ static Max empty() { return {minus_infinity()}; }
  __device__ void add(double x, i64, bool) { merge({x}); }
  __device__ void merge(Max other) {
    double x = other.value;
    value = (x > value) | (x != x) | ((x == value) & (__double2hiint(x) >= 0)) ? x : value;
  }
  __device__ Max shuffled(int step) const { return {__shfl_xor_sync(~0u, value, step)}; }
  __device__ double result() const { return value; }
};

// The first NaN, or else the first of the largest. If no term beats -Inf then all tie, and index 0 is right.
struct ArgMax {
  double value;
  i64 index;
  __device__ static ArgMax empty() { return {minus_infinity(), 0}; }
  __device__ bool loses_to(double x) const { return !(x <= value) & (value == value); }
  __device__ void add(double x, i64 at, bool) {
    if (loses_to(x)) value = x, index = at;
  }
  __device__ void merge(ArgMax other) {
    if (loses_to(other.value) || (!other.loses_to(value) && other.index < index)) *this = other;
  }
  __device__ ArgMax shuffled(int step) const { return {__shfl_xor_sync(~0u, value, step), __shfl_xor_sync(~0u, index, step)}; }
  __device__ double result() const { return (double)index; }
};

// Merges the states of the threads whose indices differ only in the bits with values in [low, high).
// Both are powers of two, and the same throughout the block.
template <class State>
__device__ inline void merge_threads(State& state, int low, int high) {
  __shared__ State stage[THREADS];
  for (int step = low; step < high; step *= 2) {
    if (step < 32) {
      state.merge(state.shuffled(step));
    } else {
      stage[threadIdx.x] = state;
      __syncthreads();
      state.merge(stage[threadIdx.x ^ step]);
      __syncthreads();
    }
  }
}
