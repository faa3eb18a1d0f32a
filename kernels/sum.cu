// dst[i][k] = sum over operands of weight * rows[i + offset][k], with zero for what an operand lacks.
// Macros: WIDTH of dst; ITEMS, the values for each thread.
#include "common.cuh"

struct Operand {
  const double* rows;
  i64 len, width, offset;
  double weight;

  __device__ double at(i64 cell, int k) const {
    cell += offset;
    return cell >= 0 && cell < len && k < width ? rows[cell * width + k] : 0;
  }
};

#define OPERAND_PARAMS(a) const double* a##_rows, i64 a##_len, i64 a##_width, i64 a##_offset, double a##_weight
#define OPERAND(a) Operand { a##_rows, a##_len, a##_width, a##_offset, a##_weight }

// The block's share of dst, in which a thread has every THREADS-th value.
struct Tile {
  i64 start = (i64)blockIdx.x * (THREADS * ITEMS), cell = start / WIDTH;
  int skew = (int)(start - cell * WIDTH);
  double sums[ITEMS] = {};

  __device__ void add(const Operand& a) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      unsigned at = skew + i * THREADS + threadIdx.x;
      sums[i] += a.weight * a.at(cell + at / WIDTH, at % WIDTH);
    }
  }

  __device__ void store(double* dst, i64 values) const {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      i64 at = start + i * THREADS + threadIdx.x;
      if (at < values) dst[at] = sums[i];
    }
  }
};

KERNEL sum_two(double* dst, i64 values, OPERAND_PARAMS(a), OPERAND_PARAMS(b)) {
  Tile tile;
  tile.add(OPERAND(a));
  tile.add(OPERAND(b));
  tile.store(dst, values);
}

KERNEL sum_many(double* dst, i64 values, const Operand* __restrict__ operands, i64 count) {
  Tile tile;
  for (i64 i = 0; i < count; i++) {
    Operand a = operands[i];
    i64 first = tile.cell + a.offset;
    if (first < a.len && first + THREADS * ITEMS / WIDTH + 2 > 0) tile.add(a);
  }
  tile.store(dst, values);
}
