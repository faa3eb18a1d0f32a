"""The peers' side of the benchmark: SciPy on the CPU, CuPy on the GPU. The Go command runs it and feeds it."""

import importlib
import json
import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

SAMPLE_SIZE = 1024
Array = Any  # NumPy's or CuPy's


@dataclass
class Trial:
    """A call to time, and how to sample its result. An untimed trial only checks the answer."""

    run: Callable[[], Any]
    answer: Callable[[Any], Array]
    timed: bool = True


def sample(values: Array) -> Array:
    return values[:: max(1, len(values) // SAMPLE_SIZE)]


def middles(powers: Array) -> Array:
    """Values at the middles of sampled cells, given rows of ascending powers of t."""
    rows = sample(powers)
    return sum(rows[:, k] * 0.5**k for k in range(rows.shape[1]))


def ppoly_middles(f: Any) -> Array:
    return f(sample((f.x[:-1] + f.x[1:]) / 2))


class Peer:
    """Each public method takes a row's inputs, already on the device, and prepares its Trial."""

    def __init__(self, where: str) -> None:
        self.gpu = where == "GPU"
        scipy = "cupyx.scipy" if self.gpu else "scipy"
        self.xp = importlib.import_module("cupy" if self.gpu else "numpy")
        self.interpolate = importlib.import_module(scipy + ".interpolate")
        self.fft = importlib.import_module(scipy + ".fft")
        self.workers = {"workers": -1} if where == "all cores" else {}

    def _ppoly(self, breaks: Array, powers: Array) -> Any:
        rows = powers.reshape(len(breaks) - 1, -1)
        scaled = rows / self.xp.diff(breaks)[:, None] ** self.xp.arange(rows.shape[1])
        return self.interpolate.PPoly(self.xp.ascontiguousarray(scaled.T[::-1]), breaks)

    def evaluate(self, breaks: Array, powers: Array, xs: Array) -> Trial:
        f = self._ppoly(breaks, powers)
        return Trial(lambda: f(xs), sample)

    def add(self, _: Array, f: Array, g: Array) -> Trial:
        return Trial(lambda: f + g, lambda total: middles(total.reshape(-1, 4)))

    def mul(self, _: Array, f: Array, g: Array) -> Trial:
        return Trial(lambda: middles(f.reshape(-1, 4)) * middles(g.reshape(-1, 4)), lambda values: values, timed=False)

    def d(self, breaks: Array, powers: Array) -> Trial:
        return Trial(self._ppoly(breaks, powers).derivative, ppoly_middles)

    def _cell_integrals(self, breaks: Array, powers: Array, t: float = 1) -> Array:
        k = self.xp.arange(1, 5)
        return powers.reshape(-1, 4) @ (t**k / k) * self.xp.diff(breaks)

    def integral(self, breaks: Array, powers: Array) -> Trial:
        if self.gpu:  # CuPy's own takes many seconds at this size
            return Trial(lambda: self._cell_integrals(breaks, powers).sum(), self.xp.atleast_1d, timed=False)
        f = self._ppoly(breaks, powers)
        return Trial(lambda: f.integrate(breaks[0], breaks[-1]), np.atleast_1d)

    def antiderivative(self, breaks: Array, powers: Array) -> Trial:
        if self.gpu:  # as above
            whole, half = self._cell_integrals(breaks, powers), self._cell_integrals(breaks, powers, 0.5)
            return Trial(lambda: whole.cumsum() - whole + half, sample, timed=False)
        return Trial(self._ppoly(breaks, powers).antiderivative, ppoly_middles)

    def convolution(self, breaks: Array, f: Array, g: Array) -> Trial:
        """Neither library has it. By hand: an FFT along the cells, and a small matrix for each pair of powers."""
        xp, n = self.xp, 2 * (len(breaks) - 1)
        a, b = (xp.ascontiguousarray(rows.reshape(-1, 4).T) for rows in (f, g))
        matrices = xp.asarray(convolution_matrices(4) * float(breaks[1] - breaks[0]), dtype=complex)
        delay = xp.exp(-2j * np.pi * xp.arange(n // 2 + 1) / n)

        def run() -> Array:
            pairs = self.fft.rfft(a, n, **self.workers)[:, None] * self.fft.rfft(b, n, **self.workers)
            here, following = matrices @ pairs.reshape(16, -1)
            return self.fft.irfft(here + delay * following, n, **self.workers)

        return Trial(run, lambda rows: middles(rows.T))

    def median_seconds(self, run: Callable[[], Any]) -> float:
        warm_ups, fewest, most = 3, 5, 31
        times: list[float] = []
        begun = time.perf_counter()
        while len(times) < warm_ups + fewest or (len(times) < warm_ups + most and time.perf_counter() - begun < 1):
            start = time.perf_counter()
            run()
            if self.gpu:
                self.xp.cuda.Device().synchronize()
            times.append(time.perf_counter() - start)
        return statistics.median(times[warm_ups:])

    def copy_seconds(self, total_bytes: int) -> float:
        """The time of a copy that reads and writes so many bytes together."""
        source = self.xp.ones(total_bytes // 16)
        target = self.xp.ones_like(source)
        return self.median_seconds(lambda: self.xp.copyto(target, source))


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


def serve(request: dict[str, Any]) -> dict[str, Any]:
    peer = Peer(request["where"])
    inputs = [peer.xp.array(np.frombuffer(sys.stdin.buffer.read(8 * size))) for size in request["sizes"]]
    trial: Trial = getattr(peer, request["work"].lower())(*inputs)
    return {
        "answer": trial.answer(trial.run()).tolist(),
        "seconds": peer.median_seconds(trial.run) if trial.timed else 0,
        "copy_seconds": peer.copy_seconds(request["bytes"]),
    }


if __name__ == "__main__":
    while line := sys.stdin.buffer.readline():
        print(json.dumps(serve(json.loads(line))), flush=True)
