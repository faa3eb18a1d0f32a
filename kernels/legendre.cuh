// The constants of package legendre, for rows of WIDTH coefficients.
#pragma once

struct Recurrence {
  double rise[WIDTH], fall[WIDTH], from_below[WIDTH], from_above[WIDTH], square[WIDTH];
  __device__ constexpr Recurrence() : rise(), fall(), from_below(), from_above(), square() {
    for (int k = 0; k < WIDTH; k++) {
      rise[k] = (2.0 * k + 1) / (k + 1);
      fall[k] = -(k + 1.0) / (k + 2);
      from_below[k] = k / (2.0 * k - 1);
      from_above[k] = (k + 1.0) / (2 * k + 3);
      square[k] = 1.0 / (2 * k + 1);
    }
  }
};

__constant__ Recurrence legendre = Recurrence();

// Loops over a narrow row unroll, so that it stays in registers.
constexpr int ROW_UNROLL = WIDTH <= 16 ? WIDTH : 1;
