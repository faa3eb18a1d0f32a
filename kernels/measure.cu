// sum of conj(scale x) (scale y), sum of |x| and max of |x|.
// Each block reduces every gridDim-th tile of packs to one partial result, in a fixed order.
#include "fold.cuh"
#include "vector.cuh"

#define MEASURE_PARAMS double2 *__restrict__ partials, const Pack *__restrict__ x, const Pack *__restrict__ y, i64 count, double scale

template <class State, class Term>
__device__ inline void measure(double2* partials, const Pack* __restrict__ x, const Pack* __restrict__ y, i64 count, Term term) {
  i64 packs = (count + Numbers - 1) / Numbers, stride = (i64)gridDim.x * THREADS;
  State re = {0}, im = {0};
  for (i64 first = thread_index(); first < packs; first += ITEMS * stride) {
#pragma unroll
    for (int n = 0; n < ITEMS; n++) {
      i64 at = first + n * stride;
      Pack a = x[at < packs ? at : first], b = y[at < packs ? at : first];
#pragma unroll
      for (int k = 0; k < Numbers; k++) {
        double2 z = term(a.get(k), b.get(k));
        bool exists = at * Numbers + k < count;
        re.merge({exists ? z.x : 0});
        if (COMPLEX) im.merge({exists ? z.y : 0});
      }
    }
  }
  merge_threads(re, 1, THREADS);
  if (COMPLEX) merge_threads(im, 1, THREADS);
  if (threadIdx.x == 0) partials[blockIdx.x] = {re.value, im.value};
}

KERNEL inner(MEASURE_PARAMS) {
  measure<Sum>(partials, x, y, count, [=](double2 a, double2 b) {
    a = scale * a, b = scale * b;
    return COMPLEX ? double2{a.x, -a.y} * b : double2{a.x * b.x, 0};
  });
}

KERNEL sum_of_abs(MEASURE_PARAMS) {
  measure<Sum>(partials, x, x, count, [](double2 a, double2) { return double2{modulus(a), 0}; });
}

KERNEL max_of_abs(MEASURE_PARAMS) {
  measure<Max>(partials, x, x, count, [](double2 a, double2) { return double2{modulus(a), 0}; });
}
