// The antiderivative in three steps: integrate each tile, add up the tiles before each, integrate inside each.
// Macros: WIDTH of the source; ROUNDS, so that a tile, which is the work of one team, has ROUNDS * Team cells.
#include "legendre.cuh"
#include "mesh.cuh"

#define SOURCE_PARAMS i64 count, i64 tiles, const double *__restrict__ rows, i64 stride, MESH_PARAMS(m)

KERNEL tile_integrals(double* __restrict__ integrals, SOURCE_PARAMS) {
  MESH(m);
  Item tile = item_at(team_index(), count, tiles);
  double sum = 0, all;
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    i64 i = (tile.index * ROUNDS + round) * Team + team_lane();
    if (i < m.n) sum += rows[tile.member * stride + i * WIDTH] * m.width(i);
  }
  team_scan(sum, all);
  if (team_lane() == 0 && tile.index < tiles) integrals[team_index()] = all;
}

// One block for each member replaces each tile's integral with the sum of those before it.
KERNEL tiles_before(double* tiles, i64 count) {
  tiles += blockIdx.x * count;
  i64 share = (count + THREADS - 1) / THREADS, from = threadIdx.x * share, to = min(from + share, count);
  Total own, level;
#pragma unroll 8
  for (i64 i = from; i < to; i++) own.add(tiles[i]);
  double all;
  level.sum = team_scan(own.value(), all);
#pragma unroll 8
  for (i64 i = from; i < to; i++) {
    double tile = tiles[i];
    tiles[i] = level.value();
    level.add(tile);
  }
}

KERNEL accumulate(double* __restrict__ dst, i64 dst_stride, const double* __restrict__ levels, SOURCE_PARAMS) {
  MESH(m);
  Item tile = item_at(team_index(), count, tiles);
  double level = levels ? levels[team_index()] : 0, inside = 0;
  // Teams that share a block have one round, and stay together for store_rows.
  for (int round = 0; round < (Team < THREADS ? 1 : ROUNDS); round++) {
    i64 first = (tile.index * ROUNDS + round) * Team, i = first + team_lane();
    if (Team == THREADS && first >= m.n) return;
    double c[WIDTH], out[WIDTH + 1], width = m.width(min(i, m.n - 1)), all;
    load_row<WIDTH>(c, rows + tile.member * stride, m.n, i);
    double before = team_scan(width * c[0], all);
    // The integral of p_k is (p_{k+1} - p_{k-1})/(4k+2), where p_{-1} stands for -p_0.
    out[0] = out[1] = width / 2 * c[0];
#pragma unroll ROW_UNROLL
    for (int k = 1; k < WIDTH; k++) {
      out[k + 1] = width / 2 * legendre.square[k] * c[k];
      out[k - 1] -= out[k + 1];
    }
    out[0] += level + (inside + before);
    inside += all;
    store_rows<WIDTH + 1>(dst, dst_stride, m.n, {tile.member, i}, out);
  }
}
