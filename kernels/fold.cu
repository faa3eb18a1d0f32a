// dst[r][line] = reduction r, along a row or down a column, of an element-wise expression.
//
// A block is `across` threads wide, and a thread loads WIDTH adjacent columns at once. The threads that share a line are
// its lanes. Where lines are few, `parts` blocks share each, and merge_parts ends the job.
// Macros: COLUMNS, 1 to reduce columns; WIDTH, 1 or 2, which divides cols; BATCH, the loads in flight; and the generated
// lists INPUTS(number, kind), STEPS and RESULTS(number, state, step, sign).
#include "fold.cuh"

struct alignas(8 * WIDTH) Pack {
  double at[WIDTH];
};

// The kinds of input. j counts packs, of which a row has `packs`.
typedef const Pack* __restrict__ MatrixParam;
typedef const Pack* __restrict__ RowVectorParam;
typedef const double* __restrict__ ColumnVectorParam;
typedef double ScalarParam;
#define LOAD_Matrix(p) p[i * packs + j]
#define LOAD_RowVector(p) p[j]
#define LOAD_ColumnVector(p) spread(p[i])
#define LOAD_Scalar(p) spread(p)

__device__ inline Pack spread(double x) {
  Pack pack;
  for (int w = 0; w < WIDTH; w++) pack.at[w] = x;
  return pack;
}

// A sum moves to a compensated total after each batch, so that its error does not grow with the length of a line.
// An infinite term leaves NaN in the compensation. Other states need none of this.
__device__ inline void settle(Sum& sum, Total& total) { total.add(sum.value), sum.value = 0; }
__device__ inline void collect(Sum& sum, const Total& total) { sum.value = isinf(total.sum) ? total.sum : total.value(); }
template <class State> __device__ inline void settle(State&, Total&) {}
template <class State> __device__ inline void collect(State&, const Total&) {}

#define INPUT_PARAM(n, kind) , kind##Param input##n
#define RESULT_PARAM(n, State, step, sign) , double* __restrict__ dst##n

constexpr int Lines = COLUMNS ? WIDTH : 1;  // for each thread

// A part's state has 16 bytes, whatever its type.
#define PARTIAL(n, State, line, part) (*(State*)(partials + (n * lines + (line)) * parts + (part)))

// A lane starts at part * part_step + lane * lane_step, and takes at most `rounds` packs or rows, `stride` apart.
KERNEL fold(i64 rows, i64 packs, i64 log_across, i64 parts, i64 part_step, i64 lane_step, i64 stride, i64 rounds,
            double2* __restrict__ partials RESULTS(RESULT_PARAM) INPUTS(INPUT_PARAM)) {
  int shift = (int)log_across, across = 1 << shift, x = threadIdx.x & (across - 1), y = threadIdx.x >> shift;
  unsigned groups = gridDim.x / (unsigned)parts, part = blockIdx.x / groups, group = blockIdx.x - part * groups;
  int lane = COLUMNS ? y : x;
  i64 own = COLUMNS ? ((i64)group << shift) + x : (i64)group * (THREADS >> shift) + y;
  i64 lines = COLUMNS ? packs * WIDTH : rows;
  bool exists = own * Lines < lines;
  i64 start = part * part_step + lane * lane_step;
  i64 end = exists ? min(COLUMNS ? rows : packs, start + rounds * stride) : 0;

#define DECLARE(n, State, step, sign) \
  State state##n[Lines];              \
  Total total##n[Lines];              \
  for (int l = 0; l < Lines; l++) state##n[l] = State::empty();
  RESULTS(DECLARE)

  for (i64 first = start; first < end; first += BATCH * stride) {
#define RESERVE(n, kind) Pack loaded##n[BATCH];
    INPUTS(RESERVE)
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      i64 k = first + b * stride < end ? first + b * stride : first;  // a branch would hold back the next load
      i64 i = COLUMNS ? k : own, j = COLUMNS ? own : k;
#define LOAD(n, kind) loaded##n[b] = LOAD_##kind(input##n);
      INPUTS(LOAD)
    }
#pragma unroll
    for (int b = 0; b < BATCH; b++) {
      i64 k = first + b * stride;
#pragma unroll
      for (int w = 0; w < WIDTH; w++) {
#define INPUT(n) loaded##n[b].at[w]
        STEPS
#define ADD(n, State, step, sign) state##n[COLUMNS ? w : 0].add(step, COLUMNS ? k : k * WIDTH + w, k < end);
        RESULTS(ADD)
      }
    }
#define SETTLE(n, State, step, sign) \
  for (int l = 0; l < Lines; l++) settle(state##n[l], total##n[l]);
    RESULTS(SETTLE)
  }

#pragma unroll
  for (int l = 0; l < Lines; l++) {
#define STORE(n, State, step, sign)                                            \
  collect(state##n[l], total##n[l]);                                           \
  merge_threads(state##n[l], COLUMNS ? across : 1, COLUMNS ? THREADS : across); \
  if (exists && lane == 0) {                                                   \
    if (parts == 1) dst##n[own * Lines + l] = sign state##n[l].result();       \
    else PARTIAL(n, State, own * Lines + l, part) = state##n[l];               \
  }
    RESULTS(STORE)
  }
}

// Each line has 2^log_lanes threads.
KERNEL merge_parts(i64 lines, i64 parts, i64 log_lanes, double2* __restrict__ partials RESULTS(RESULT_PARAM)) {
  int lanes = 1 << log_lanes, lane = threadIdx.x & (lanes - 1);
  i64 line = thread_index() >> log_lanes;
#define FINISH(n, State, step, sign)                                                                         \
  {                                                                                                          \
    State state = State::empty();                                                                            \
    if (line < lines) {                                                                                      \
      _Pragma("unroll 8") for (int p = lane; p < (int)parts; p += lanes) state.merge(PARTIAL(n, State, line, p)); \
    }                                                                                                        \
    merge_threads(state, 1, lanes);                                                                          \
    if (line < lines && lane == 0) dst##n[line] = sign state.result();                                       \
  }
  RESULTS(FINISH)
}
