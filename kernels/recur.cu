// s[j] = A·s[j-1] + In·x[j] and y[j] = Out·s[j], on two sides y[j] = Out·(s[j] + t[j]) + Direct·x[j], in three steps:
// find each tile's final state from a zero initial state, propagate the states (carry.cu), and filter each tile from its
// true initial state.
// Macros: SIDES, those of the headers, and WHOLE if a line is one tile, which needs the last step only.
#include "tiles.cuh"

struct System {
  const double* table;
  double a[ORDER * ORDER], in[ORDER];

  __device__ System(const double* table) : table(table) {
#pragma unroll
    for (int i = 0; i < ORDER * ORDER; i++) a[i] = __ldg(power_of(table, 0) + i);
#pragma unroll
    for (int i = 0; i < ORDER; i++) in[i] = __ldg(table + 1 + i);
  }

  // Advances s over a thread's samples, and adds the outputs to y unless it is null.
  __device__ __forceinline__ State sweep(State s, const double* x, double* y, int side) const {
#pragma unroll StepUnroll
    for (int step = 0; step < Items; step++) {
      int j = side ? Items - 1 - step : step;
      State next;
#pragma unroll
      for (int i = 0; i < ORDER; i++) {
        int first = i < ORDER - 1 ? max(i - 1, 0) : 0;  // A is tridiagonal but for its last row
        // The explicit fma keeps the compiler from holding In·x in registers from one sweep to the next.
        next.v[i] = fma(in[i], x[j], a[i * ORDER + first] * s.v[first]);
#pragma unroll
        for (int k = 1; k < ORDER; k++)
          if (k > first && k <= i + 1) next.v[i] += a[i * ORDER + k] * s.v[k];
        if (y) y[j] += __ldg(table + 1 + ORDER + i) * next.v[i];
      }
      s = next;
    }
    return s;
  }

  // Returns the state after each thread's samples, given the tile's initial state.
  __device__ __forceinline__ State scan(const State& entering, const double* x, int side) const {
    return scan_team(sweep(rank_on(side) == 0 ? entering : State(), x, nullptr, side), power_of(table, LOG_ITEMS), side);
  }
};

#define START_PARAMS i64 leading, const double *start, const double *given, i64 given_origin, i64 given_across, i64 given_along
#define START Start{start, given, given_origin, given_across, given_along}

struct Start {
  const double *matrix, *given;
  i64 origin, across, along;

  // Turns the state after the lead (see engine.Recurrence) into the line's initial state. With a lead, the matrix
  // commutes with A, so it can be applied to each of the lead's tiles separately.
  __device__ State of(State s, i64 line) const {
#pragma unroll
    for (int i = 0; i < ORDER; i++)
      if (given) s.v[i] = given[origin + line * across + i * along];
    return matrix ? State().plus(matrix, s) : s;
  }
};

// On each side, the tiles are numbered in that side's direction, from the first of the lead.
__device__ inline i64 tile_number(i64 tile, int side, i64 tiles, i64 leading) { return leading + (side ? tiles - 1 - tile : tile); }

__device__ inline i64 state_offset(i64 number, int side, i64 line, i64 count) { return ((number * SIDES + side) * count + line) * ORDER; }

#if !WHOLE
KERNEL tile_states(double* __restrict__ states, const double* __restrict__ src, const double* table, LINES_PARAMS, START_PARAMS) {
  LINES;
  i64 line, tile;
  bool wanted = lines.locate(thread_index(), tiles + SIDES * leading, line, tile);
  tile -= leading;
  double x[Items];
  lines.load(x, src, line, tile);
  System system(table);
#pragma unroll
  for (int side = 0; side < SIDES; side++) {
    State s = system.scan(State(), x, side);
    i64 number = tile_number(tile, side, tiles, leading);
    if (wanted && rank_on(side) == Team - 1 && number < leading + tiles)
      (number < leading ? START.of(s, line) : s).store(states + state_offset(number, side, line, count));
  }
}
#endif

KERNEL filter_tiles(double* __restrict__ dst, const double* __restrict__ states, const double* __restrict__ src, const double* table,
                    LINES_PARAMS, START_PARAMS) {
  LINES;
  i64 line, tile;
  // The last tiles come first, since the cache still has them.
  bool wanted = lines.locate((i64)(gridDim.x - 1 - blockIdx.x) * THREADS + threadIdx.x, tiles, line, tile);
  double x[Items], y[Items];
  System system(table);
  State entering[SIDES];
#pragma unroll
  for (int side = 0; side < SIDES; side++) {
#if WHOLE
    for (i64 away = leading; away > 0; away--) {
      lines.load(x, src, line, side ? away : -away);
      entering[side] = system.scan(entering[side], x, side).held_by(Team - 1, side);
    }
    entering[side] = START.of(entering[side], line);
#else
    entering[side] = State::load(states + state_offset(tile_number(tile, side, tiles, leading), side, line, count));
#endif
  }
  lines.load(x, src, line, tile);
#pragma unroll
  for (int k = 0; k < Items; k++) y[k] = SIDES == 2 ? __ldg(table) * x[k] : 0;
#pragma unroll
  for (int side = 0; side < SIDES; side++) {
    int rank = rank_on(side);
    State before = system.scan(entering[side], x, side).held_by(rank - 1, side);
    system.sweep(rank == 0 ? entering[side] : before, x, y, side);
  }
  lines.store(dst, y, line, tile, wanted);
}
