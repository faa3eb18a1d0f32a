// dst[i] = breakpoint i of a mesh.
#include "mesh.cuh"

KERNEL ramp(double* __restrict__ dst, i64 n, MESH_PARAMS(m)) {
  MESH(m);
  i64 i = thread_index();
  if (i < n) dst[i] = m.at(i);
}
