// Carries states along interleaved sequences: entering[k+1] = P·entering[k] + own[k], where P = A^(2^log_span).
// Each thread takes a group of FAN states, and the groups' own states form the sequences of the next level.
// Macros: ORDER, FAN.
#include "state.cuh"

constexpr int Batch = ORDER <= 2 ? 16 : 4;  // states in flight

// Returns the state after the thread's group. With Replace, each own state gives way to the one that enters there.
template <bool Replace>
__device__ inline State carry_group(State s, double* states, i64 sequences, i64 length, const double* power) {
  i64 first = thread_index() / sequences * FAN, step = sequences * ORDER, count = min(length - first, (i64)FAN);
  states += first * step + thread_index() % sequences * ORDER;
  for (int done = 0; done < count; done += Batch) {
    State own[Batch];
#pragma unroll
    for (int k = 0; k < Batch; k++)
      if (done + k < count)
#pragma unroll
        for (int i = 0; i < ORDER; i++) own[k].v[i] = states[(done + k) * step + i];
#pragma unroll
    for (int k = 0; k < Batch; k++) {
      if (Replace && done + k < count) s.store(states + (done + k) * step);
      s = own[k].plus(power, s);
    }
  }
  return s;
}

KERNEL group_states(double* groups, i64 threads, double* states, i64 sequences, i64 length, const double* table, i64 log_span) {
  if (thread_index() >= threads) return;
  carry_group<false>(State(), states, sequences, length, power_of(table, log_span)).store(groups + thread_index() * ORDER);
}

// groups has the state that enters each group, or is null if each sequence is one group.
KERNEL carry_states(const double* groups, i64 threads, double* states, i64 sequences, i64 length, const double* table, i64 log_span) {
  if (thread_index() >= threads) return;
  State s = groups ? State::load(groups + thread_index() * ORDER) : State();
  carry_group<true>(s, states, sequences, length, power_of(table, log_span));
}
