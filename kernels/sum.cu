// dst[i][k] = sum over operands of weight * rows[i + offset][k], with zero for what an operand lacks.
// Macros: WIDTH of dst; ITEMS, the values for each thread.
#include "common.cuh"

struct Operand {
  const double* rows;
  i64 stride, len, width, offset;
  double weight;

  __device__ double at(Item cell, int k) const {
    i64 i = cell.index + offset;
    return i >= 0 && i < len && k < width ? rows[cell.member * stride + i * width + k] : 0;
  }
};

#define OPERAND_PARAMS(a) const double* a##_rows, i64 a##_stride, i64 a##_len, i64 a##_width, i64 a##_offset, double a##_weight
#define OPERAND(a) Operand { a##_rows, a##_stride, a##_len, a##_width, a##_offset, a##_weight }

// The block's share of dst, which has count members of len cells. A thread has every THREADS-th value of it.
struct Tile {
  i64 count, len;
  i64 start = (i64)blockIdx.x * (THREADS * ITEMS), first_cell = start / WIDTH;
  int skew = (int)(start - first_cell * WIDTH);
  double sums[ITEMS] = {};

  __device__ unsigned place(int i) const { return skew + i * THREADS + threadIdx.x; }
  __device__ Item cell(int i) const { return item_at(first_cell + place(i) / WIDTH, count, len); }

  __device__ void add(const Operand& a) {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) sums[i] += a.weight * a.at(cell(i), place(i) % WIDTH);
  }

  __device__ void store(double* dst, i64 stride) const {
#pragma unroll
    for (int i = 0; i < ITEMS; i++) {
      i64 at = start + i * THREADS + threadIdx.x, gaps = cell(i).member * (stride - len * WIDTH);
      if (at < count * len * WIDTH) dst[at + gaps] = sums[i];
    }
  }
};

KERNEL sum_two(double* dst, i64 stride, i64 count, i64 len, OPERAND_PARAMS(a), OPERAND_PARAMS(b)) {
  Tile tile{count, len};
  tile.add(OPERAND(a));
  tile.add(OPERAND(b));
  tile.store(dst, stride);
}

KERNEL sum_many(double* dst, i64 stride, i64 count, i64 len, const Operand* __restrict__ operands, i64 terms) {
  Tile tile{count, len};
  for (i64 i = 0; i < terms; i++) {
    Operand a = operands[i];
    i64 first = tile.first_cell + a.offset;
    bool overlaps = first < a.len && first + THREADS * ITEMS / WIDTH + 2 > 0;
    if (MANY || overlaps) tile.add(a);
  }
  tile.store(dst, stride);
}
