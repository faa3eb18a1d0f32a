// Complex arithmetic on double2.
#pragma once

__device__ inline double2 operator+(double2 a, double2 b) { return {a.x + b.x, a.y + b.y}; }
__device__ inline double2 operator-(double2 a, double2 b) { return {a.x - b.x, a.y - b.y}; }
__device__ inline double2 operator*(double s, double2 a) { return {s * a.x, s * a.y}; }
__device__ inline double2 operator*(double2 a, double2 b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }

// exp(-2 pi i turns)
__device__ inline double2 root_of_unity(double turns) {
  double2 w;
  sincospi(-2 * turns, &w.y, &w.x);
  return w;
}
