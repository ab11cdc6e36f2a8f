"""Random streams named after the work, so that order, chunks and threads cannot change them."""

import zlib

import numpy as np


def generator(seed: int, *work: int | str) -> np.random.Generator:
    """The stream for one piece of work, such as `generator(seed, "resample", 7)`."""
    words = [zlib.crc32(part.encode()) if isinstance(part, str) else part for part in work]
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=words))


def subsample(total: int, limit: int, seed: int = 0) -> np.ndarray:
    """All of range(total) or, past `limit`, that many of them at random; ascending."""
    if total <= limit:
        return np.arange(total)
    return np.sort(generator(seed, "subsample").choice(total, limit, replace=False))
