"""Collects a matrix block by block, with no second copy; in single precision if it is large."""

import numpy as np

# Past this many values, single precision is used if it holds every digit that was written.
LARGE_CELLS = 10_000_000
# Past this many, it is used in any case.
HUGE_CELLS = 100_000_000

# By binary exponent: 1 / the finest decimal step that single precision still tells apart.
_LEAST = -100
_STEPS = 10.0 ** -np.ceil((np.arange(_LEAST, -_LEAST) - 24) * np.log10(2))


class Collector:
    """`rounded` says whether some value has lost digits."""

    def __init__(self) -> None:
        self.rounded = False
        self._bytes = bytearray()  # It grows in place.
        self._type: type = np.float64
        self._large = False

    def add(self, block: np.ndarray) -> None:
        """Append the values, in their order."""
        if self._type is np.float32 and not self.rounded and not fits_single(block):
            if self.values.size > HUGE_CELLS:
                self.rounded = True
            else:
                self._convert(np.float64)
        self._bytes += block.astype(self._type, copy=False).tobytes()
        size = self.values.size
        if self._type is np.float64 and size > (HUGE_CELLS if self._large else LARGE_CELLS):
            fits = not self._large and all(map(fits_single, np.array_split(self.values, 100)))
            self.rounded, self._large = self._large, True
            if fits or self.rounded:
                self._convert(np.float32)

    @property
    def values(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._type)

    def _convert(self, kind: type) -> None:
        self._bytes, self._type = bytearray(self.values.astype(kind).data), kind


def fits_single(values: np.ndarray) -> bool:
    """Whether single precision gives each value back, to the decimal digits that it has."""
    scaled = values * _STEPS.take(np.frexp(values)[1] - _LEAST, mode="clip")
    with np.errstate(over="ignore", invalid="ignore"):
        finer = values[np.abs(scaled - np.rint(scaled)) > 1e-6]
        return bool((finer.astype(np.float32) == finer).all())
