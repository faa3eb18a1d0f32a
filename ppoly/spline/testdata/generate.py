"""Write scipy.json: samples, and the values and slopes of the splines that SciPy makes of them.

Run it from anywhere, with NumPy and SciPy installed.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import interpolate, ndimage, optimize  # type: ignore[import-untyped]

Array = NDArray[np.float64]
Case = dict[str, Any]
RNG = np.random.default_rng(5)


def points(lo: float, hi: float) -> Array:
    return np.concatenate([[lo, hi], RNG.uniform(lo, hi, 22)])


def case(kind: str, f: Any, at: Array, **inputs: Any) -> Case:
    return {"kind": kind, "at": at, "values": f(at), "derivatives": f(at, 1), **inputs}


def uneven(n: int) -> Array:
    return np.cumsum(RNG.uniform(0.05, 1, n)) - 3


def interpolants(x: Array, y: Array) -> Iterator[Case]:
    slopes, closed, at = RNG.normal(size=len(x)), np.append(y[:-1], y[0]), points(x[0], x[-1])
    splines = {
        "linear": interpolate.make_interp_spline(x, y, 1),
        "not-a-knot": interpolate.CubicSpline(x, y),
        "natural": interpolate.CubicSpline(x, y, bc_type="natural"),
        "pchip": interpolate.PchipInterpolator(x, y),
        "akima": interpolate.Akima1DInterpolator(x, y),
    }
    for kind, f in splines.items():
        yield case(kind, f, at, x=x, y=y)
    clamped = interpolate.CubicSpline(x, y, bc_type=((1, slopes[0]), (1, slopes[1])))
    yield case("clamped", clamped, at, x=x, y=y, slopes=slopes[:2])
    yield case("periodic", interpolate.CubicSpline(x, closed, bc_type="periodic"), at, x=x, y=closed)
    yield case("hermite", interpolate.CubicHermiteSpline(x, y, slopes), at, x=x, y=y, slopes=slopes)


def on_knots() -> Iterator[Case]:
    x, y, w = uneven(40), RNG.normal(size=40), RNG.uniform(0.1, 5, 40)
    for k in (0, 1, 2, 3, 5):
        inner = np.repeat(x[0] + (x[-1] - x[0]) * np.array([0.3, 0.55, 0.8]), [1, min(k + 1, 3), 1])
        t = np.concatenate([[x[0]] * (k + 1), inner, [x[-1]] * (k + 1)])
        fit = interpolate.make_lsq_spline(x, y, t, k, w=np.sqrt(w))
        yield case("fit", fit, points(x[0], x[-1]), x=x, y=y, weights=w, knots=inner, degree=k)
        for knots in (t, uneven(16)):
            c = RNG.normal(size=len(knots) - k - 1)
            at = points(knots[k], np.nextafter(knots[len(c)], -np.inf))
            yield case("bspline", interpolate.BSpline(knots, c, k), at, knots=knots, y=c, degree=k)


def smoothing() -> Iterator[Case]:
    x, w = uneven(30), RNG.uniform(0.5, 2, 30)
    y = np.sin(x) + 0.2 * RNG.normal(size=30) / np.sqrt(w)

    def score(lam: float) -> dict[str, float]:
        hat = interpolate.make_smoothing_spline(x, np.eye(30), w, lam)(x)
        gcv = 30 * np.sum(w * (y - hat @ y) ** 2) / (30 - np.trace(hat)) ** 2
        return {"lambda": lam, "degreesOfFreedom": np.trace(hat), "gcv": gcv}

    best = optimize.minimize_scalar(lambda u: score(np.exp(u))["gcv"], bracket=(-4, 2))
    for kind, lam in ("smooth", 1e-4), ("smooth", 0.3), ("smooth", 20), ("gcv", np.exp(best.x)):
        f = interpolate.make_smoothing_spline(x, y, w, lam)
        yield case(kind, f, points(x[0], x[-1]), x=x, y=y, weights=w, report=score(lam))


def uniform() -> Iterator[Case]:
    """Pad far enough that ndimage's own boundary, which is not exact in every mode, has no effect."""
    pad = 200
    modes: list[Any] = ["constant", "edge", "wrap", "reflect", "symmetric"]
    for y in RNG.normal(size=2), RNG.normal(size=3), RNG.normal(size=11):
        for mode in modes:
            at = points(0, len(y) - (mode != "wrap"))[:10]
            for k in range(2, 6):
                values = ndimage.map_coordinates(np.pad(y, pad, mode), [at + pad], order=k, mode="mirror")
                yield {"kind": "uniform", "mode": mode, "y": y, "degree": k, "at": 0.1 * at - 1, "values": values}


def main() -> None:
    cases = [c for n in (2, 3, 4, 5, 25) for c in interpolants(uneven(n), RNG.normal(size=n))]
    cases += interpolants(np.arange(12.0), np.array([0.0, 1, 2, 3, 3, 3, 3, 9, 9.1, 4, 4.2, 4.19]))
    cases += interpolants(1.7e9 + uneven(9), RNG.normal(size=9))
    cases += [*on_knots(), *smoothing(), *uniform()]
    lines = (json.dumps(c, default=np.ndarray.tolist, separators=(",", ":")) for c in cases)
    (Path(__file__).parent / "scipy.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
