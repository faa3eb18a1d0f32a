"""The peer that a user compiles with Numba: a loop for one degree and one kind of mesh, and for points inside it."""

import importlib

import numpy as np
from common import Array, Peer, Trial, sample


def evaluate(_: Peer, breaks: Array, powers: Array, xs: Array) -> Trial:
    """Numba takes the variables of a closure as constants, so Horner's rule is unrolled. Unsigned indices never wrap."""
    compiled = importlib.import_module("numba").njit(fastmath=True, error_model="numpy")
    cells, index = len(breaks) - 1, np.uint64
    width, lo, density = len(powers) // cells, breaks[0], cells / (breaks[-1] - breaks[0])

    @compiled
    def horner(powers: Array, cell: int, t: float) -> float:
        value = powers[index(cell * width + width - 1)]
        for k in range(width - 2, -1, -1):
            value = value * t + powers[index(cell * width + k)]
        return value

    @compiled
    def on_even(out: Array, xs: Array, powers: Array) -> Array:
        for i in range(len(xs)):
            u = (xs[i] - lo) * density
            cell = min(max(int(u), 0), cells - 1)
            out[i] = horner(powers, cell, u - cell)
        return out

    @compiled
    def on_uneven(out: Array, xs: Array, powers: Array, breaks: Array, reciprocals: Array, first: Array) -> Array:
        for i in range(len(xs)):
            x = xs[i]
            cell = first[index(min(max(int((x - lo) * (2 * density)), 0), 2 * cells - 1))]
            cell += x >= breaks[index(cell + 1)]  # the usual step, with no branch
            while x >= breaks[index(cell + 1)]:
                cell += 1
            out[i] = horner(powers, cell, (x - breaks[index(cell)]) * reciprocals[index(cell)])
        return out

    # NumPy allocates the result, since it asks for huge pages and Numba does not.
    if np.allclose(np.diff(breaks) * density, 1, rtol=1e-9):
        return Trial(lambda: on_even(np.empty_like(xs), xs, powers), sample)
    # A table of the first cell in each of twice as many equal buckets is several times faster than bisection.
    first = np.searchsorted(breaks, lo + np.arange(2 * cells) / (2 * density), side="right").astype(np.int32) - 1
    open_ended, reciprocals = np.append(breaks[:-1], np.finfo(float).max), 1 / np.diff(breaks)
    return Trial(lambda: on_uneven(np.empty_like(xs), xs, powers, open_ended, reciprocals, first), sample)
