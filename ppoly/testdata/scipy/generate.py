"""Write the .npz files in this folder, and in values.json what SciPy makes of them and of ../golden.

Run it from anywhere, with NumPy and SciPy installed.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline, PPoly, splrep  # type: ignore[import-untyped]

HERE = Path(__file__).parent
Arrays = dict[str, NDArray[Any]]


def readable() -> dict[str, Arrays]:
    """Return the archives that must load."""
    x = np.array([-1.0, -0.3, 0.1, 0.25, 1.5, 4.0])
    y = np.sin(3 * x) + 0.5
    c = CubicSpline(x, y).c
    rough = np.random.default_rng(7).uniform(-1, 1, (5, 5))
    whole = np.array([[2, -3, 1], [0, 5, -7], [1, 1, 4]])
    spline = PPoly.from_spline(splrep(x, y))
    return {
        "plain": {"c": np.ascontiguousarray(c), "x": x},
        "compressed": {"c": rough, "x": x},
        "fortran": {"c": np.asfortranarray(rough[:3]), "x": x},
        "float32": {"c": c.astype("f4"), "x": x.astype("f4")},
        "big_endian": {"c": c.astype(">f8"), "x": x.astype(">f4")},
        "integer": {"c": whole.astype(">i2"), "x": np.array([-2, 0, 3, 4])},
        "bytes": {"c": whole.astype("i1"), "x": np.array([200, 3, 1, 0], "u1")},
        "descending": {"c": rough, "x": x[::-1]},
        "repeated": {"c": spline.c, "x": spline.x},
        "repeated_descending": {"c": rough, "x": np.array([3.0, 3, 2, 0.5, 0.5, -1])},
        "narrow": {"c": c * np.array([[1e120], [1e80], [1e40], [1]]), "x": x * 1e-40},
        "extra": {"note": np.array({"by": "lab"}), "x": x, "c": c, "y": y + 1j},
    }


def refused() -> dict[str, Arrays]:
    """Return the archives that hold no real function with scalar values."""
    x, c = np.arange(3.0), np.ones((2, 2))
    return {
        "trailing": {"c": np.ones((2, 2, 3)), "x": x},
        "complex": {"c": c + 1j, "x": x},
        "objects": {"c": c.astype(object), "x": x},
        "unnamed": {"arr_0": c, "arr_1": x},
    }


def values(path: Path) -> dict[str, list[float]]:
    """Return SciPy's values at three points inside each cell."""
    with np.load(path) as arrays:
        p = PPoly(arrays["c"], arrays["x"])
    breaks = np.unique(p.x)
    points = (breaks[:-1, None] + np.diff(breaks)[:, None] * [0.01, 0.4, 0.99]).ravel()
    return {"breaks": breaks.tolist(), "x": points.tolist(), "y": p(points).tolist()}


def main() -> None:
    """Write every file."""
    for name, arrays in (readable() | refused()).items():
        save: Any = np.savez_compressed if name == "compressed" else np.savez
        save(HERE / f"{name}.npz", **arrays)
    np.save(HERE / "single.npy", np.arange(3.0))
    paths = [HERE / f"{name}.npz" for name in readable()]
    paths += sorted((HERE.parent / "golden").rglob("*.npz"))
    lines = [f'"{path.relative_to(HERE.parent).as_posix()}": {json.dumps(values(path))}' for path in paths]
    (HERE / "values.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
