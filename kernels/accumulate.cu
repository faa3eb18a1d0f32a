// The antiderivative in three steps: integrate each tile, add up the tiles before each, integrate inside each.
// Macros: WIDTH of the source; ROUNDS, so that a tile has ROUNDS * THREADS cells.
#include "legendre.cuh"
#include "mesh.cuh"

KERNEL tile_integrals(double* __restrict__ tiles, const double* __restrict__ rows, MESH_PARAMS(m)) {
  MESH(m);
  double sum = 0, all;
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    i64 i = ((i64)blockIdx.x * ROUNDS + round) * THREADS + threadIdx.x;
    if (i < m.n) sum += rows[i * WIDTH] * m.width(i);
  }
  block_scan(sum, all);
  if (threadIdx.x == 0) tiles[blockIdx.x] = all;
}

// One block replaces each tile's integral with the sum of those before it.
KERNEL tiles_before(double* tiles, i64 count) {
  i64 share = (count + THREADS - 1) / THREADS, from = threadIdx.x * share, to = min(from + share, count);
  Total own, level;
#pragma unroll 8
  for (i64 i = from; i < to; i++) own.add(tiles[i]);
  double all;
  level.sum = block_scan(own.value(), all);
#pragma unroll 8
  for (i64 i = from; i < to; i++) {
    double tile = tiles[i];
    tiles[i] = level.value();
    level.add(tile);
  }
}

KERNEL accumulate(double* __restrict__ dst, const double* __restrict__ tiles, const double* __restrict__ rows, MESH_PARAMS(m)) {
  MESH(m);
  double inside = 0;
  for (int round = 0; round < ROUNDS; round++) {
    i64 first = ((i64)blockIdx.x * ROUNDS + round) * THREADS, i = first + threadIdx.x;
    if (first >= m.n) return;
    double c[WIDTH], out[WIDTH + 1], width = m.width(min(i, m.n - 1)), all;
    load_row<WIDTH>(c, rows, m.n, i);
    double before = block_scan(width * c[0], all);
    // The integral of p_k is (p_{k+1} - p_{k-1})/(4k+2), where p_{-1} stands for -p_0.
    out[0] = out[1] = width / 2 * c[0];
#pragma unroll ROW_UNROLL
    for (int k = 1; k < WIDTH; k++) {
      out[k + 1] = width / 2 * legendre.square[k] * c[k];
      out[k - 1] -= out[k + 1];
    }
    out[0] += tiles[blockIdx.x] + (inside + before);
    inside += all;
    store_rows<WIDTH + 1>(dst, m.n, first, out);
  }
}
