"""The peer of Batch on what Approximate returns: treeweave's own fit of the formula, which runs on one thread."""

import importlib
import math
from collections.abc import Callable

import numpy as np
from common import Array, Peer, Trial, sample


def evaluate(formula: Callable[[float], float], xs: Array) -> Trial:
    """The error is absolute, since a relative one cannot be met beside a root. Sorted points take their own path."""
    f = importlib.import_module("treeweave").fit(lambda p: formula(p[0]), 0, 1, 1e-12, tol_kind="absolute_max")
    in_order = bool(np.all(xs[:-1] <= xs[1:]))
    return Trial(lambda: f(xs, sorted=in_order), sample)


def wave(_: Peer, xs: Array) -> Trial:
    return evaluate(lambda x: math.exp(x) * math.sin(40 * x), xs)


def peak(_: Peer, xs: Array) -> Trial:
    return evaluate(lambda x: 1 / (1 + 400 * (x - 0.3) ** 2), xs)


def logarithm(_: Peer, xs: Array) -> Trial:
    return evaluate(lambda x: math.log(x + 0.001), xs)
