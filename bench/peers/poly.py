"""The peers of Poly's operations. Each takes a row's inputs, already on the device, and prepares its Trial."""

import math
from typing import Any

import numpy as np
from common import Array, Peer, Trial, sample

MOST_TIMED_CELLS = 2**16  # beyond them, CuPy's integrals take seconds and only a check is made


def middles(powers: Array, t: float = 0.5) -> Array:
    """Values at the middles of sampled cells, given rows of ascending powers of t."""
    rows = sample(powers)
    return sum(rows[:, k] * t**k for k in range(rows.shape[1]))


def ppoly_middles(f: Any) -> Array:
    return f(sample((f.x[:-1] + f.x[1:]) / 2))


def ppoly(peer: Peer, breaks: Array, powers: Array) -> Any:
    rows = powers.reshape(len(breaks) - 1, -1)
    scaled = rows / peer.xp.diff(breaks)[:, None] ** peer.xp.arange(rows.shape[1])
    return peer.scipy("interpolate").PPoly(peer.xp.ascontiguousarray(scaled.T[::-1]), breaks)


def evaluate(peer: Peer, breaks: Array, powers: Array, xs: Array) -> Trial:
    f = ppoly(peer, breaks, powers)
    return Trial(lambda: f(xs), sample)


def evaluate_from_host(peer: Peer, breaks: Array, powers: Array, xs: Array) -> Trial:
    f, host = ppoly(peer, breaks, powers), xs.get()
    return Trial(lambda: f(peer.xp.asarray(host)).get(), sample)


def mulscalar(_: Peer, __: Array, f: Array) -> Trial:
    return Trial(lambda: 3 * f, lambda product: middles(product.reshape(-1, 4)))


def upscale(peer: Peer, _: Array, f: Array) -> Trial:
    """By hand, as one matrix product: the powers of t/2 and of (1 + t)/2."""
    halves = [[(j == k) / 2**k for j in range(4)] + [math.comb(k, j) / 2**k for j in range(4)] for k in range(4)]
    matrix = peer.xp.asarray(halves)
    return Trial(lambda: f.reshape(-1, 4) @ matrix, lambda rows: middles(rows.reshape(-1, 4)))


def cr(peer: Peer, _: Array, f: Array) -> Trial:
    """By hand, as one matrix product: the Hermite cubic with the outer values and slopes of two cells."""
    ends = np.zeros((8, 4))
    ends[0, 0], ends[1, 1], ends[4:, 2], ends[4:, 3] = 1, 2, 1, 2 * np.arange(4)
    matrix = peer.xp.asarray(ends @ np.array([[1, 0, -3, 2], [0, 1, -2, 1], [0, 0, 3, -2], [0, 0, -1, 1]]))
    return Trial(lambda: f.reshape(-1, 8) @ matrix, middles)


def dot(peer: Peer, breaks: Array, f: Array, g: Array) -> Trial:
    k = peer.xp.arange(4)
    moments = (breaks[1] - breaks[0]) / (k[:, None] + k + 1)
    return Trial(lambda: (f.reshape(-1, 4).T @ g.reshape(-1, 4) * moments).sum(), peer.xp.atleast_1d)


def add(peer: Peer, _: Array, f: Array, g: Array) -> Trial:
    return Trial(lambda: f + g, lambda total: middles(total.reshape(-1, 4)))


def mul(peer: Peer, _: Array, f: Array, g: Array) -> Trial:
    """By hand, as one fused kernel over an array for each power."""
    a, b = (list(peer.xp.ascontiguousarray(rows.reshape(-1, 4).T)) for rows in (f, g))
    product = peer.xp.ElementwiseKernel(
        ", ".join(f"float64 {name}{k}" for name in "ab" for k in range(4)),
        ", ".join(f"float64 c{k}" for k in range(7)),
        "".join(
            f"c{k} = " + " + ".join(f"a{m} * b{k - m}" for m in range(4) if 0 <= k - m < 4) + ";" for k in range(7)
        ),
    )
    return Trial(lambda: product(*a, *b), lambda powers: middles(peer.xp.stack(powers, axis=1)))


def d(peer: Peer, breaks: Array, powers: Array) -> Trial:
    return Trial(ppoly(peer, breaks, powers).derivative, ppoly_middles)


def cell_integrals(peer: Peer, breaks: Array, powers: Array, t: float = 1) -> Array:
    k = peer.xp.arange(1, 5)
    return powers.reshape(-1, 4) @ (t**k / k) * peer.xp.diff(breaks)


def integral(peer: Peer, breaks: Array, powers: Array) -> Trial:
    if peer.gpu and len(breaks) > MOST_TIMED_CELLS + 1:
        return Trial(lambda: cell_integrals(peer, breaks, powers).sum(), peer.xp.atleast_1d, timed=False)
    f = ppoly(peer, breaks, powers)
    return Trial(lambda: f.integrate(breaks[0], breaks[-1]), np.atleast_1d)


def antiderivative(peer: Peer, breaks: Array, powers: Array) -> Trial:
    if peer.gpu and len(breaks) > MOST_TIMED_CELLS + 1:
        whole, half = cell_integrals(peer, breaks, powers), cell_integrals(peer, breaks, powers, 0.5)
        return Trial(lambda: whole.cumsum() - whole + half, sample, timed=False)
    return Trial(ppoly(peer, breaks, powers).antiderivative, ppoly_middles)


def convolution(peer: Peer, breaks: Array, f: Array, g: Array) -> Trial:
    """Neither library has it. By hand: an FFT along the cells, and a small matrix for each pair of powers."""
    xp, fft, n = peer.xp, peer.scipy("fft"), 2 * (len(breaks) - 1)
    a, b = (xp.ascontiguousarray(rows.reshape(-1, 4).T) for rows in (f, g))
    matrices = xp.asarray(convolution_matrices(4) * float(breaks[1] - breaks[0]), dtype=complex)
    delay = xp.exp(-2j * np.pi * xp.arange(n // 2 + 1) / n)

    def run() -> Array:
        pairs = fft.rfft(a, n, **peer.workers)[:, None] * fft.rfft(b, n, **peer.workers)
        here, following = matrices @ pairs.reshape(16, -1)
        return fft.irfft(here + delay * following, n, **peer.workers)

    return Trial(run, lambda rows: middles(rows.T))


def convolution_matrices(width: int) -> Array:
    """The powers of t, on the first cell and on the second, of the convolution of t^m and t^n on unit cells."""
    matrices = np.zeros((2, 2 * width, width, width))
    t = np.polynomial.Polynomial([0, 1])
    for m in range(width):
        for n in range(width):
            matrices[0, m + n + 1, m, n] = 1 / ((m + n + 1) * math.comb(m + n, m))
            # The integral from t to 1 of s^m (1 + t - s)^n, by the binomial theorem.
            for j in range(n + 1):
                term = (-1) ** j * math.comb(n, j) * (1 + t) ** (n - j) * (1 - t ** (m + j + 1)) / (m + j + 1)
                matrices[1, : len(term.coef), m, n] += term.coef
    return matrices.reshape(2, 2 * width, -1)
