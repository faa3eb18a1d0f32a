"""What every row's peer needs: the libraries of a device, a sample of a result, and a clock."""

import importlib
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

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


class Peer:
    """NumPy and SciPy, or their CuPy counterparts."""

    def __init__(self, where: str) -> None:
        self.gpu = where == "GPU"
        self.xp = importlib.import_module("cupy" if self.gpu else "numpy")
        self.workers = {"workers": -1} if where == "all cores" else {}

    def scipy(self, name: str) -> Any:
        return importlib.import_module(("cupyx.scipy." if self.gpu else "scipy.") + name)

    def median_seconds(self, run: Callable[[], Any]) -> float:
        warm_up, fewest, most = 0.2, 5, 31

        def once() -> float:
            start = time.perf_counter()
            run()
            if self.gpu:
                self.xp.cuda.Device().synchronize()
            return time.perf_counter() - start

        runs, begun = 0, time.perf_counter()
        while time.perf_counter() - begun < (5 * warm_up if runs < 4 else warm_up):
            once()
            runs += 1
        times: list[float] = []
        begun = time.perf_counter()
        while len(times) < fewest or (len(times) < most and time.perf_counter() - begun < 0.5):
            times.append(once())
        return statistics.median(times)

    def copy_seconds(self, total_bytes: int) -> float:
        """The time of a copy that reads and writes so many bytes together."""
        source = self.xp.ones(total_bytes // 16)
        target = self.xp.ones_like(source)
        return self.median_seconds(lambda: self.xp.copyto(target, source))
