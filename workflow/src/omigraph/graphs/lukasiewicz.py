"""Lukasiewicz similarity between rows of fuzzy memberships.

S(x, y) is the mean over features of (1 - |x^p - y^p|)^(1/p). For p = 1 it is one less the mean
absolute difference, which processors sum very fast on memberships rounded to 8 bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from omigraph.core.compiled import kernel
from omigraph.core.parallel import blocks, thread_map

LEVELS = 255
TILE = 3  # The sums for TILE x TILE pairs of rows stay in registers.
BLOCK = 32 * TILE


def quantise(memberships: np.ndarray) -> np.ndarray:
    """Memberships in [0, 1] as uint8, each within 1/510 of its value."""
    return (memberships * np.float32(LEVELS) + np.float32(0.5)).astype(np.uint8)


def lukasiewicz(a: np.ndarray, b: np.ndarray | None = None, exponent: float = 1) -> np.ndarray:
    """The float32 similarity of each row of `a` to each of `b` (or `a`)."""
    if exponent == 1:
        distances = mean_absolute_difference(a, b)
        return np.subtract(1, distances, out=distances)
    left, right = (
        (part / LEVELS if part.dtype == np.uint8 else part).astype(np.float32) ** exponent
        for part in (a, a if b is None else b)
    )
    root = np.float32(1 / exponent)
    return np.array(thread_map(lambda row: ((1 - np.abs(right - row)) ** root).mean(axis=1), left))


def mean_absolute_difference(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    """The float32 mean of |x - y| for each row x of `a` and y of `b` (or `a`).

    uint8 input stands for `quantise`d memberships, and the result is on their [0, 1] scale.
    """
    dtype = np.uint8 if a.dtype == np.uint8 else np.float32
    left = np.ascontiguousarray(a, dtype)
    right = left if b is None else np.ascontiguousarray(b, dtype)
    factor = 1 / (a.shape[1] * (LEVELS if dtype == np.uint8 else 1))
    means = np.empty((len(left), len(right)), np.float32)
    thread_map(
        lambda rows: _fill_rows(left, right, rows.start, rows.stop, b is None, factor, means),
        blocks(len(left), BLOCK),
    )
    return means


@kernel()
def _fill_rows(
    a: np.ndarray,
    b: np.ndarray,
    start: int,
    stop: int,
    symmetric: bool,
    factor: float,
    out: np.ndarray,
) -> None:
    last = len(b) - 1
    for j in range(start if symmetric else 0, len(b), TILE):
        right = (b[j], b[min(j + 1, last)], b[min(j + 2, last)])
        for i in range(start, stop, TILE):
            left = (a[i], a[min(i + 1, stop - 1)], a[min(i + 2, stop - 1)])
            sums: Any = _tile_sums(left, right)  # type: ignore[call-arg]
            for row in range(min(TILE, stop - i)):
                for column in range(min(TILE, len(b) - j)):
                    out[i + row, j + column] = sums[TILE * row + column] * factor
                    if symmetric:
                        out[j + column, i + row] = out[i + row, j + column]


@intrinsic
def _tile_sums(typing_context: Any, left: Any, right: Any) -> Any:
    """Sums of |x - y| for all pairs of rows from two tuples.

    numba widens integers to 64 bits, which hides the sum-of-absolute-differences instruction from
    LLVM. This is the same loop with 32-bit sums; LLVM vectorises it for the processor at hand.
    """
    whole = left.dtype.dtype == types.uint8
    result = types.UniTuple(types.uint32 if whole else types.float32, TILE * TILE)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        number = context.get_value_type(result.dtype)
        rows = [
            context.make_array(kind.dtype)(context, builder, row)
            for kind, rows in zip(signature.args, arguments, strict=True)
            for row in cgutils.unpack_tuple(builder, rows)
        ]
        sums = [cgutils.alloca_once_value(builder, number(0)) for _ in range(TILE * TILE)]
        with cgutils.for_range(builder, rows[0].nitems) as loop:
            values = [builder.load(builder.gep(row.data, [loop.index])) for row in rows]
            for pair, total in enumerate(sums):
                x, y = values[pair // TILE], values[TILE + pair % TILE]
                if whole:
                    gap = builder.sub(builder.zext(x, number), builder.zext(y, number))
                    negative = builder.icmp_signed("<", gap, number(0))
                    size = builder.select(negative, builder.neg(gap), gap)
                    builder.store(builder.add(builder.load(total), size), total)
                else:
                    fabs = builder.module.declare_intrinsic("llvm.fabs", [ir.FloatType()])
                    size = builder.call(fabs, [builder.fsub(x, y)])
                    builder.store(builder.fadd(builder.load(total), size, flags=["fast"]), total)
        return context.make_tuple(builder, result, [builder.load(total) for total in sums])

    return result(left, right), generate
