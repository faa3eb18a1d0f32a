// The direct convolution sum, for the result's cells [first, first + count). The cells of all members are numbered in
// one sequence. That needs no care at the joins, because no pair of cells starts in a member's last cell.
#include "common.cuh"

// sums[r][m][n] = sum of a[i][m] * b[j][n] over i + j = first - 1 + r, for r from 0 to count.
KERNEL pair_sums(double* __restrict__ sums, i64 first, i64 count, const double* __restrict__ a, i64 stride_a, i64 len_a,
                 i64 width_a, const double* __restrict__ b, i64 stride_b, i64 len_b, i64 width_b) {
  i64 at = thread_index(), pairs = width_a * width_b;
  if (at >= (count + 1) * pairs) return;
  i64 cell = first - 1 + at / pairs, member = MANY ? cell / (len_a + len_b) : 0;
  cell -= member * (len_a + len_b), a += member * stride_a, b += member * stride_b;
  i64 end = min(len_a, cell + 1);
  int m = (int)(at % pairs) / (int)width_b, n = (int)(at % pairs) % (int)width_b;
  Total total;
  for (i64 start = max(0LL, cell - len_b + 1); start < end; start += 64) {
    double run = 0;
    for (i64 i = start; i < min(start + 64, end); i++) run += a[i * width_a + m] * b[(cell - i) * width_b + n];
    total.add(run);
  }
  sums[at] = total.value();
}

// dst[first + r][k] = step * sum of L[k,m,n] * (sums[r+1][m][n] + (-1)^(k+m+n) * sums[r][m][n])
KERNEL mix_sums(double* __restrict__ dst, i64 first, i64 count, const double* __restrict__ sums, i64 width_a, i64 width_b,
                double step, const i64* __restrict__ starts, const Term* __restrict__ terms) {
  i64 at = thread_index(), width = width_a + width_b, pairs = width_a * width_b;
  if (at >= count * width) return;
  int k = at % width;
  const double* previous = sums + at / width * pairs;
  double sum = 0;
  for (i64 i = starts[k]; i < starts[k + 1]; i++) {
    Term t = terms[i];
    int pair = t.a * (int)width_b + t.b;
    sum += t.weight * (previous[pairs + pair] + sign_of(k + t.a + t.b) * previous[pair]);
  }
  dst[first * width + at] = step * sum;
}
