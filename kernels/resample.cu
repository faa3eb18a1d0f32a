// Row i of dst = the source's polynomial expanded on cell first + i of the target mesh, or zero outside the source.
// Macros: WIDTH.
#include "legendre.cuh"
#include "mesh.cuh"

// b1 = the row of t -> c(start + width*t), by Clenshaw's recurrence on whole rows.
__device__ inline void restrict_row(double* b1, const double* __restrict__ c, double start, double width) {
  double b2[WIDTH] = {}, centre = 2 * start + width - 1;
#pragma unroll ROW_UNROLL
  for (int k = WIDTH - 1; k >= 0; k--) {
    double below = 0;
#pragma unroll ROW_UNROLL
    for (int j = 0; j < WIDTH; j++) {
      if (j >= WIDTH - k) break;
      double here = b1[j], above = j + 1 < WIDTH ? b1[j + 1] : 0;
      double times_s = legendre.from_below[j] * below + legendre.from_above[j] * above;
      b1[j] = legendre.fall[k] * b2[j] + legendre.rise[k] * (centre * here + width * times_s);
      b2[j] = below = here;
    }
    b1[0] += c[k];
  }
}

KERNEL resample(double* __restrict__ dst, i64 dst_stride, i64 count, i64 len, MESH_PARAMS(target), i64 first,
                const double* __restrict__ rows, i64 stride, MESH_PARAMS(source)) {
  MESH(target);
  MESH(source);
  Item item = item_at(thread_index(), count, len);
  rows += item.member * stride;
  i64 i = first + min(item.index, len - 1);
  double x0 = target.at(i), x1 = target.at(i + 1), mid = x0 + (x1 - x0) / 2, t, row[WIDTH] = {};
  if (mid >= x1) mid = x0;
  if (mid >= source.lo && mid < source.hi) {
    i64 cell = source.locate(mid, t);
    double left = source.at(cell), right = source.at(cell + 1);
    if (x0 == left && x1 == right)
      load_row<WIDTH>(row, rows, source.n, cell);
    else
      restrict_row(row, rows + cell * WIDTH, (x0 - left) / (right - left), (x1 - x0) / (right - left));
  }
  store_rows<WIDTH>(dst, dst_stride, len, item, row);
}
