"""Fixed random numbers for hashing sets: a set's key is the exclusive or of its members' tokens."""

import numpy as np


def tokens(count: int) -> np.ndarray:
    """`count` positive 62-bit numbers, the same at every call."""
    return np.random.Generator(np.random.PCG64(0)).integers(1, 2**62, count)
