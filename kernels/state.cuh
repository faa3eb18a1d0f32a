// The state of a recursive filter, and its scan over a team: threads of one warp, each with Items consecutive steps.
// Macros: ORDER, LOG_TEAM, LOG_ITEMS.
#pragma once
#include "common.cuh"

constexpr int Items = 1 << LOG_ITEMS;

// Unrolled, high orders would spill registers and take seconds to compile.
constexpr int StepUnroll = ORDER <= 5 ? Items : 1;

// A thread's place in its team, counted in the direction of a side: 0 runs forward, and 1 backward.
__device__ inline int rank_on(int side) { return side ? Team - 1 - team_lane() : team_lane(); }

struct State {
  double v[ORDER] = {};

  // Unlike load_row, this may read what the kernel later overwrites.
  __device__ static State load(const double* from) {
    State s;
#pragma unroll
    for (int i = 0; i < ORDER; i += 2 - ORDER % 2) {
      if constexpr (ORDER % 2) {
        s.v[i] = from[i];
      } else {
        double2 pair = *(const double2*)(from + i);
        s.v[i] = pair.x, s.v[i + 1] = pair.y;
      }
    }
    return s;
  }

  __device__ void store(double* to) const {
#pragma unroll
    for (int i = 0; i < ORDER; i += 2 - ORDER % 2)
      if constexpr (ORDER % 2) to[i] = v[i];
      else *(double2*)(to + i) = make_double2(v[i], v[i + 1]);
  }

  __device__ State held_by(int rank, int side) const {
    State s = *this;
#pragma unroll
    for (int i = 0; i < ORDER; i++)
      if (Team > 1) s.v[i] = __shfl_sync(~0u, v[i], (side ? Team - 1 - rank : rank) & (Team - 1), Team);
    return s;
  }

  // Returns this + m·s. It skips zeros in s, since a power of an unstable system may have overflowed, and Inf·0 is NaN.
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

// Inclusive scan over the team. s is the final state of this thread's steps from a zero state; the result also includes
// the earlier threads' steps. power points to A raised to one thread's span, followed by its repeated squares.
__device__ inline State scan_team(State s, const double* power, int side) {
#pragma unroll StepUnroll
  for (int k = 0; k < LOG_TEAM; k++) {
    State earlier = s.held_by(rank_on(side) - (1 << k), side);
    if (rank_on(side) >= 1 << k) s = s.plus(power + k * ORDER * ORDER, earlier);
  }
  return s;
}
