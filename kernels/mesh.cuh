// Breakpoints, rounded exactly as package mesh rounds them.
#pragma once
#include "common.cuh"

enum { DYADIC, UNIFORM, EVEN_LIST, UNEVEN_LIST };

#define MESH_PARAMS(m)                                                                                       \
  i64 m##_kind, i64 m##_n, i64 m##_first, double m##_origin, double m##_step, double m##_lo, double m##_hi, \
      double m##_density, const double* m##_breaks, const int* m##_buckets
#define MESH(m) \
  Mesh m { (int)m##_kind, m##_n, m##_first, m##_origin, m##_step, m##_lo, m##_hi, m##_density, m##_breaks, m##_buckets }

// floor(u) held between 0 and last, and 0 for NaN. The conversion saturates, and integers compare faster than doubles.
__device__ inline i64 clamp_index(double u, i64 last) { return min(max(__double2ll_rd(u), 0LL), last); }

struct Mesh {
  int kind;
  i64 n, first;
  double origin, step, lo, hi;
  double density;  // cells, or buckets, for each unit of length
  const double* breaks;
  const int* buckets;

  __device__ double at(i64 i) const {
    if (kind >= EVEN_LIST) return __ldg(breaks + i);
    return i == 0 ? lo : i == n ? hi : __dadd_rn(origin, __dmul_rn((double)(first + i), step));
  }

  __device__ double width(i64 i) const { return kind == DYADIC ? step : at(i + 1) - at(i); }

  // The cell that holds x, or the nearer end cell, and x's place t in it.
  __device__ i64 locate(double x, double& t) const {
    if (kind == DYADIC) {
      double u = x * density;
      i64 start = min(max(__double2ll_rd(u), first), first + n - 1);
      t = u - (double)start;
      return start - first;
    }
    i64 cell = kind == UNEVEN_LIST ? search(x) : clamp_index((x - lo) * density, n - 1);
    double left = at(cell), right = at(cell + 1);
    if (kind != UNEVEN_LIST && (x < left && cell > 0 || x >= right && cell < n - 1)) {
      cell += x < left ? -1 : 1;
      left = at(cell);
      right = at(cell + 1);
    }
    t = (x - left) / (right - left);
    return cell;
  }

  // locate for an uneven list, given every 2^shift-th of its buckets. It guesses the cell from those two that enclose x,
  // and walks on from there, which mostly reads one sector of memory where a search reads two or three.
  __device__ i64 locate_near(double x, double& t, const int* guide, int shift) const {
    constexpr int MostSteps = 12;
    int stretch = bucket_of(x) >> shift, from = guide[stretch], cells = guide[stretch + 1] - from;
    float share = (float)((x - lo) * density - ((i64)stretch << shift)) * __int_as_float(127 - shift << 23);
    int cell = from + min(max(__float2int_rn(share * cells), 0), cells);
    if (cells > 2 << shift) cell = search(x);
    double left = __ldg(breaks + cell), right = __ldg(breaks + cell + 1);
    for (int step = 0; x < left && cell > 0 || x >= right && cell < (int)n - 1; step++) {
      if (step == MostSteps) return locate(x, t);
      bool back = x < left;
      cell += back ? -1 : 1;
      double further = __ldg(breaks + cell + !back), nearer = back ? left : right;
      left = back ? further : nearer, right = back ? nearer : further;
    }
    t = (x - left) / (right - left);
    return cell;
  }

  // An uneven list has two buckets of equal width for each cell. A point in bucket b is in a cell from buckets[b] to buckets[b+1].
  __device__ i64 bucket_of(double x) const { return clamp_index((x - lo) * density, 2 * n - 1); }

  __device__ int search(double x) const {
    i64 bucket = bucket_of(x);
    int from = __ldg(buckets + bucket), to = __ldg(buckets + bucket + 1);
    while (from < to) {
      int mid = (from + to + 1) / 2;
      if (x >= __ldg(breaks + mid)) from = mid; else to = mid - 1;
    }
    return from;
  }
};
