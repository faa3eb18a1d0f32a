// The antiderivative, in one pass over memory. A block that takes a tile of cells needs the integrals of all tiles before it.
// So that it need not wait for them, each block also adds up the tile that lies `lead` ahead, which then stays in the cache.
// Macros: WIDTH of the source; KIND of mesh; ROUNDS, so that a tile has ROUNDS * Team cells.
#include "legendre.cuh"
#include "mesh.cuh"

// A member's board has the integrals of its tiles, then those of its groups of THREADS tiles, and so on.
// A sum there is never +0, which stands for one that is not yet known.
struct Tier {
  volatile double* sums;
  i64 index, units;

  __device__ int place() const { return index % THREADS; }
  __device__ Tier above() const { return {sums + units, index / THREADS, (units + THREADS - 1) / THREADS}; }

  // Posts the block's sum of a part from each thread.
  __device__ void post(double part) const {
    double sum;
    team_scan(part, sum);
    if (threadIdx.x == 0) sums[index] = sum == 0 ? -0.0 : sum;
  }

  // This thread's sum of the group.
  __device__ double await() const {
    double sum;
    do sum = sums[index - place() + threadIdx.x];
    while (__double_as_longlong(sum) == 0);
    return sum;
  }
};

// The boards start as zeros. They and the lead are needed only if a member has several tiles.
// A block waits only for earlier ones. Those have started, as cards start blocks in order, which CUB's scans also rely on.
KERNEL accumulate(double* __restrict__ dst, i64 dst_stride, double* boards, i64 board_size, i64 count, i64 tiles, i64 lead,
                  const double* __restrict__ rows, i64 stride, MESH_PARAMS(m)) {
  MESH(m);
  m.kind = KIND;
  constexpr int Rounds = Team < THREADS ? 1 : ROUNDS;  // teams that share a block stay together for store_rows
  bool several = Team == THREADS && tiles > 1;
  i64 turn = team_index();
  auto first_of = [&](Item tile) { return tile.index * Rounds * Team + team_lane(); };
  auto tier_of = [&](Item tile) { return Tier{boards + tile.member * board_size, tile.index, tiles}; };

  Item tile = item_at(max(turn - lead, 0LL), count, tiles);
  i64 first = first_of(tile);
  double c[Rounds][WIDTH], widths[Rounds];
#pragma unroll
  for (int round = 0; round < Rounds; round++) {
    load_row<WIDTH, true>(c[round], rows + tile.member * stride, turn < lead ? 0 : m.n, first + round * Team);
    widths[round] = m.width(min(first + round * Team, m.n - 1));
  }

  double level = 0;
  if (several) {
    if (turn < count * tiles) {
      Item ahead = item_at(turn, count, tiles);
      const double* means = rows + ahead.member * stride + first_of(ahead) * WIDTH;
      double mean[Rounds], part = 0;
#pragma unroll
      for (int round = 0; round < Rounds; round++) mean[round] = first_of(ahead) + round * Team < m.n ? __ldcg(means + round * Team * WIDTH) : 0;
#pragma unroll
      for (int round = 0; round < Rounds; round++) part += m.width(min(first_of(ahead) + round * Team, m.n - 1)) * mean[round];
      tier_of(ahead).post(part);
    }
    if (i64 between = turn - lead / 2; between >= 0 && between < count * tiles)
      for (Tier t = tier_of(item_at(between, count, tiles)); t.units > THREADS && t.place() == THREADS - 1; t = t.above()) t.above().post(t.await());
    if (turn < lead) return;
    double part = 0;
    for (Tier t = tier_of(tile); t.units > 1; t = t.above()) part += threadIdx.x < t.place() ? t.await() : 0;
    team_scan(part, level);
  }

  double inside = 0;
#pragma unroll
  for (int round = 0; round < Rounds; round++) {
    double all, before = inside + team_scan(widths[round] * c[round][0], all);
    inside += all;
    // The integral of p_k is (p_{k+1} - p_{k-1})/(4k+2), where p_{-1} stands for -p_0.
    double out[WIDTH + 1], half = widths[round] / 2;
    out[0] = out[1] = half * c[round][0];
#pragma unroll ROW_UNROLL
    for (int k = 1; k < WIDTH; k++) {
      out[k + 1] = half * legendre.square[k] * c[round][k];
      out[k - 1] -= out[k + 1];
    }
    out[0] += level + before;
    store_rows<WIDTH + 1, true>(dst, dst_stride, m.n, {tile.member, first + round * Team}, out);
  }
}
