"""Evaluation written by hand for JAX's compiler, which fuses it into one kernel."""

import importlib
import os

import numpy as np
from common import Array, Peer, Trial, sample


def evaluate(_: Peer, breaks: Array, powers: Array, xs: Array) -> Trial:
    """The cell of an even mesh by arithmetic, its row in one gather, and Horner's rule unrolled."""
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or it would take most of the card from the other rows
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    cells, lo, hi = len(breaks) - 1, float(breaks[0]), float(breaks[-1])

    def values(rows: Array, points: Array) -> Array:
        place = (points - lo) * (cells / (hi - lo))
        cell = jax.numpy.clip(place.astype("int32"), 0, cells - 1)
        t, row = place - cell, rows.at[cell].get(mode="promise_in_bounds")
        total = row[:, -1]
        for k in reversed(range(rows.shape[1] - 1)):
            total = total * t + row[:, k]
        return total

    compiled = jax.jit(values)
    rows, points = jax.device_put(powers.reshape(cells, -1).get()), jax.device_put(xs.get())
    return Trial(lambda: compiled(rows, points).block_until_ready(), lambda found: np.asarray(sample(found)))
