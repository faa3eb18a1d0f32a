// The weights of engine.Moments, one thread for a target: w = e A (R'R)^-1 b, where A = QR is the windowed Vandermonde
// matrix. Its rows are absorbed into R a few at a time and never stored. A second pass corrects the residual.
// Macros: DIM; TERMS of the basis, their ORDERS and the PRODUCTS that make them; BATCH rows at a time; SCRATCH, if R is
// too large for a thread; the constants of engine.Moments.
#include "common.cuh"

constexpr int Unroll = SCRATCH ? 1 : TERMS;

// Fills v with factor times each monomial at x.
__device__ inline void monomials(double* v, double factor, const double* x) {
  v[0] = factor;
  PRODUCTS
}

struct Triangle {
#if SCRATCH
  double* entries;  // interleaved with those of the block's other threads
  __device__ Triangle(double* scratch) : entries(scratch + (i64)blockIdx.x * THREADS * SCRATCH + threadIdx.x) {}
#else
  double entries[TERMS * (TERMS + 1) / 2];
  __device__ Triangle(double*) {}
#endif
  __device__ double& operator()(int row, int column) {
    return entries[(column * (column + 1) / 2 + row) * (SCRATCH ? THREADS : 1)];
  }

  __device__ __forceinline__ void clear() {
#pragma unroll Unroll
    for (int c = 0; c < TERMS; c++)
#pragma unroll Unroll
      for (int j = 0; j <= c; j++) (*this)(j, c) = 0;
  }

  // Householder reflections replace R with the triangular factor of R stacked on the rows.
  __device__ __forceinline__ void absorb(double (&rows)[BATCH][TERMS]) {
#pragma unroll Unroll
    for (int j = 0; j < TERMS; j++) {
      double v[BATCH], below = 0, pivot = (*this)(j, j);
#pragma unroll
      for (int b = 0; b < BATCH; b++) v[b] = rows[b][j], below += v[b] * v[b];
      if (below < 1e-200) continue;  // only rounding noise is left, and its square would underflow
      double norm = copysign(sqrt(pivot * pivot + below), pivot), head = pivot + norm, tau = 1 / (norm * head);
      (*this)(j, j) = -norm;
#pragma unroll Unroll
      for (int c = j + 1; c < TERMS; c++) {
        double share = head * (*this)(j, c);
#pragma unroll
        for (int b = 0; b < BATCH; b++) share += v[b] * rows[b][c];
        share *= tau;
        (*this)(j, c) -= share * head;
#pragma unroll
        for (int b = 0; b < BATCH; b++) rows[b][c] -= share * v[b];
      }
    }
  }

  // a = (R'R)^-1 b
  __device__ __forceinline__ void solve(double* a, const double* b) {
#pragma unroll Unroll
    for (int c = 0; c < TERMS; c++) {
      double rest = b[c];
#pragma unroll Unroll
      for (int j = 0; j < c; j++) rest -= (*this)(j, c) * a[j];
      a[c] = rest / (*this)(c, c);
    }
#pragma unroll Unroll
    for (int c = TERMS - 1; c >= 0; c--) {
      a[c] /= (*this)(c, c);
#pragma unroll Unroll
      for (int j = 0; j < c; j++) a[j] -= (*this)(j, c) * a[c];
    }
  }
};

struct Neighbourhood {
  const double* points;
  const int* indices;
  double decay, target[DIM], centre[DIM], shrink;

  __device__ double coordinate(int j, int axis) const { return points[(i64)indices[j] * DIM + axis]; }

  __device__ double squared(int j) const {
    double sum = 0;
#pragma unroll
    for (int axis = 0; axis < DIM; axis++) sum += (coordinate(j, axis) - target[axis]) * (coordinate(j, axis) - target[axis]);
    return sum;
  }

  __device__ double window(int j) const { return fmax(exp(decay * squared(j)) - exp(-DECAY), 0.0); }

  __device__ __forceinline__ void row(double* v, double factor, int j) const {
    double x[DIM];
#pragma unroll
    for (int axis = 0; axis < DIM; axis++) x[axis] = (coordinate(j, axis) - centre[axis]) * shrink;
    monomials(v, factor, x);
  }
};

KERNEL weigh(double* __restrict__ dst, i64 len, i64 count, double* __restrict__ gains, double* __restrict__ scratch,
             const double* points, const double* targets, double unit, const int* __restrict__ neighbours, i64 pitch,
             const double* __restrict__ reaches, const double* __restrict__ op) {
  constexpr int orders[TERMS] = {ORDERS};
  Triangle r(scratch);
  for (i64 i = thread_index(); i < len; i += (i64)gridDim.x * THREADS) {
    Neighbourhood n{points, neighbours + i * pitch, -DECAY / reaches[i]};
    double scale = 0, size = 0;
#pragma unroll
    for (int axis = 0; axis < DIM; axis++) {
      n.target[axis] = targets[i * DIM + axis];
      n.centre[axis] = n.coordinate(0, axis);
      size = fmax(size, fabs(n.centre[axis]));
      for (int j = 1; j < count; j++) scale = fmax(scale, fabs(n.coordinate(j, axis) - n.centre[axis]));
    }
    n.shrink = 1 / scale;

    double nearest = n.squared(0), e0 = n.window(0), boosted = fmin(n.squared(1) / nearest, MAX_BOOST) * e0, mass = e0 * e0;
    r.clear();
    r(0, 0) = boosted;
    for (int first = 1; first < count; first += BATCH) {
      double rows[BATCH][TERMS];
#pragma unroll
      for (int b = 0; b < BATCH; b++) {
        int j = first + b < count ? first + b : 0;
        double e = j ? n.window(j) : 0;
        mass += e * e;
        n.row(rows[b], e, j);
      }
      r.absorb(rows);
    }
    double least = sqrt(mass) * (MIN_PIVOT + ROUNDING * size / scale);
    bool sound = true;
#pragma unroll
    for (int c = 0; c < TERMS; c++) sound &= fabs(r(c, c)) * (1 << 2 * orders[c]) > least;
    double* weights = dst + i * count;
    if (!sound) {
      for (int j = 0; j < count; j++) weights[j] = 0;
      gains[i] = DEGENERATE;
      continue;
    }

    double residual[TERMS], x[DIM], per_length = 1 / (scale * unit), power = 1;
#pragma unroll
    for (int axis = 0; axis < DIM; axis++) x[axis] = (n.target[axis] - n.centre[axis]) * n.shrink;
    monomials(residual, op[0], x);
    if (nearest == 0) residual[0] = 0;  // the target is a data point, whose weight alone gives the term of order 0
#pragma unroll
    for (int c = 1; c < TERMS; c++) {
      if (orders[c] > orders[c - 1]) power *= per_length;
      if (op[c] != 0) residual[c] += op[c] * power;
    }

    double gain = 0;
    weights[0] = op[0];
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
      double a[TERMS], v[TERMS];
      r.solve(a, residual);
      residual[0] -= boosted * (boosted * a[0]);
      for (int j = 1; j < count; j++) {
        double e = n.window(j), z = 0;
        n.row(v, e, j);
#pragma unroll
        for (int c = 0; c < TERMS; c++) z += v[c] * a[c];
#pragma unroll
        for (int c = 0; c < TERMS; c++) residual[c] -= z * v[c];
        double weight = (pass ? weights[j] : 0) + e * z;
        weights[j] = weight;
        if (pass) gain += fabs(weight);
      }
    }
    gains[i] = gain;
  }
}
