"""Collects a matrix block by block: a large one in single precision, and with no second copy."""

import numpy as np

from omigraph.core.parallel import blocks

# Past this many values, single precision is used if it holds every digit that was written.
LARGE_CELLS = 10_000_000
# Past this many, it is used in any case.
HUGE_CELLS = 100_000_000
BLOCK_CELLS = 250_000

# By binary exponent: 1 / the finest decimal step that single precision still tells apart.
_LEAST = -100
_STEPS = 10.0 ** -np.ceil((np.arange(_LEAST, -_LEAST) - 24) * np.log10(2))


class Collector:
    """`rounded` says whether some value has lost digits."""

    def __init__(self) -> None:
        self.rounded = False
        self._bytes = bytearray()  # It grows in place.
        self._single = False
        # A small matrix is joined at the end, which is quicker than growing it.
        self._parts: list[np.ndarray] = []
        self._count = 0

    def add(self, block: np.ndarray) -> None:
        """Append the values, in their order."""
        self._parts.append(block.ravel())
        self._count += block.size
        while self._count > LARGE_CELLS and self._parts:
            self._grow(self._parts.pop(0))

    def values(self) -> np.ndarray:
        """All that was added, as one flat array."""
        if self._count <= LARGE_CELLS:
            return np.concatenate([np.empty(0), *self._parts])
        if not self._single and self._fits():
            self._narrow()
        return np.frombuffer(self._bytes, np.float32 if self._single else np.float64)

    def _grow(self, block: np.ndarray) -> None:
        if self._single:
            self.rounded = self.rounded or not fits_single(block)
        self._bytes += np.ascontiguousarray(block, np.float32 if self._single else np.float64).data
        if not self._single and len(self._bytes) > 8 * HUGE_CELLS:
            self.rounded = not self._fits()
            self._narrow()

    def _fits(self) -> bool:
        values = np.frombuffer(self._bytes)
        return all(fits_single(values[part]) for part in blocks(len(values), BLOCK_CELLS))

    def _narrow(self) -> None:
        """The values move up within their own memory, whose second half is then given back."""
        double, single = np.frombuffer(self._bytes), np.frombuffer(self._bytes, np.float32)
        for part in blocks(len(double), BLOCK_CELLS):
            single[part] = double[part].astype(np.float32)
        del double, single
        del self._bytes[len(self._bytes) // 2 :]
        self._single = True


def fits_single(values: np.ndarray) -> bool:
    """Whether single precision gives each value back, to the decimal digits that it has."""
    scaled = values * _STEPS.take(np.frexp(values)[1] - _LEAST, mode="clip")
    with np.errstate(over="ignore", invalid="ignore"):
        finer = values[np.abs(scaled - np.rint(scaled)) > 1e-6]
        return bool((finer.astype(np.float32) == finer).all())
