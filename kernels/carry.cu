// Propagates filter states along interleaved sequences: entering[k+1] = P·entering[k] + own[k], where P = A^(2^log_span)
// and own[k] is span k's final state from a zero initial state.
// Each team takes a group of spans, and the groups' final states form the sequences of the next level.
// Macros: those of state.cuh.
#include "state.cuh"

#define GROUP_PARAMS i64 teams, double *states, i64 sequences, i64 length, const double *table, i64 log_span
#define GROUP Group group(teams, states, sequences, length, table, log_span)

// A thread's part of its team's group. Surplus teams have no states, but keep running: shuffles need the whole warp.
struct Group {
  i64 team, step, count;
  double* first;
  const double* power;
  State own[Items];

  __device__ Group(GROUP_PARAMS) : team(thread_index() / Team), step(sequences * ORDER), power(power_of(table, log_span)) {
    i64 number = (team / sequences * Team + team_lane()) * Items;
    count = team < teams ? length - number : 0;
    first = states + number * step + team % sequences * ORDER;
#pragma unroll StepUnroll
    for (int k = 0; k < Items; k++) own[k] = k < count ? State::load(first + k * step) : State();
  }

  // Returns the state after each thread's part, given the group's initial state.
  __device__ State scan(const State& entering) const {
    State s = team_lane() == 0 ? entering : State();
#pragma unroll StepUnroll
    for (int k = 0; k < Items; k++) s = own[k].plus(power, s);
    return scan_team(s, power + LOG_ITEMS * ORDER * ORDER, 0);
  }
};

KERNEL group_states(double* groups, GROUP_PARAMS) {
  GROUP;
  State s = group.scan(State());
  if (group.team < teams && team_lane() == Team - 1) s.store(groups + group.team * ORDER);
}

// Replaces own[k] with entering[k]. groups has each group's initial state, or is null if each sequence is one group.
KERNEL carry_states(const double* groups, GROUP_PARAMS) {
  GROUP;
  State s = groups && group.team < teams ? State::load(groups + group.team * ORDER) : State();
  State before = group.scan(s).held_by(team_lane() - 1, 0);
  if (team_lane() > 0) s = before;
#pragma unroll StepUnroll
  for (int k = 0; k < Items; k++) {
    if (k < group.count) s.store(group.first + k * group.step);
    s = group.own[k].plus(group.power, s);
  }
}
