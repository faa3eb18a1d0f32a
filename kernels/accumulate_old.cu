// The antiderivative in one pass. A team holds a tile of cells in its registers, while it learns the integral of the tiles before.
// Macros: WIDTH of the source; ROUNDS, so that a tile has ROUNDS * Team cells.
#include "legendre.cuh"
#include "mesh.cuh"

// A sum on the board is never +0, which stands for one that is not yet known.
__device__ inline void post(volatile double* slot, double sum) { *slot = sum == 0 ? -0.0 : sum; }

__device__ inline double await(volatile double* slot) {
  double sum;
  do sum = *slot;
  while (__double_as_longlong(sum) == 0);
  return sum;
}

// Posts a tile's integral, and returns that of the tiles before it. The board has a tier of tiles, one of groups of THREADS tiles,
// and so on, and the last tile of a group posts the group's sum. So no tile waits for a chain of others, and the order is fixed.
__device__ inline double integral_before(double* board, i64 index, i64 units, double own) {
  double level = 0;
  for (bool closes = true; units > 1; board += units, index /= THREADS, units = (units + THREADS - 1) / THREADS) {
    int place = index % THREADS;
    if (closes && threadIdx.x == 0) post(board + index, own);
    double before;
    team_scan(threadIdx.x < place ? await(board + index - place + threadIdx.x) : 0, before);
    level += before, own += before, closes &= place == THREADS - 1;
  }
  return level;
}

// Tiles are taken in the order in which blocks start, so that none waits for one that has not.
__device__ inline i64 take_ticket(unsigned long long* tickets) {
  __shared__ i64 ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
  __syncthreads();
  return ticket;
}

// The boards start as zeros, and are needed only if a member has several tiles.
KERNEL accumulate(double* __restrict__ dst, i64 dst_stride, unsigned long long* tickets, double* boards, i64 board_size, i64 count, i64 tiles, i64 lead,
                  const double* __restrict__ rows, i64 stride, MESH_PARAMS(m)) {
  MESH(m);
  m.kind = KIND;
  constexpr int Rounds = Team < THREADS ? 1 : ROUNDS;  // teams that share a block stay together for store_rows
  bool several = Team == THREADS && tiles > 1;
  Item tile = item_at(several ? take_ticket(tickets) : team_index(), count, tiles);
  i64 first = tile.index * Rounds * Team + team_lane();
  double c[Rounds][WIDTH], widths[Rounds], before[Rounds], inside = 0;
#pragma unroll
  for (int round = 0; round < Rounds; round++) {
    load_row<WIDTH>(c[round], rows + tile.member * stride, m.n, first + round * Team);
    widths[round] = m.width(min(first + round * Team, m.n - 1));
  }
#pragma unroll
  for (int round = 0; round < Rounds; round++) {
    double all;
    before[round] = inside + team_scan(widths[round] * c[round][0], all);
    inside += all;
  }
  double level = several ? integral_before(boards + tile.member * board_size, tile.index, tiles, inside) : 0;
#pragma unroll
  for (int round = 0; round < Rounds; round++) {
    // The integral of p_k is (p_{k+1} - p_{k-1})/(4k+2), where p_{-1} stands for -p_0.
    double out[WIDTH + 1], half = widths[round] / 2;
    out[0] = out[1] = half * c[round][0];
#pragma unroll ROW_UNROLL
    for (int k = 1; k < WIDTH; k++) {
      out[k + 1] = half * legendre.square[k] * c[round][k];
      out[k - 1] -= out[k + 1];
    }
    out[0] += level + before[round];
    store_rows<WIDTH + 1>(dst, dst_stride, m.n, {tile.member, first + round * Team}, out);
  }
}
