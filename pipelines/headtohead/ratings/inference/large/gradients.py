"""Conjugate gradients for many right-hand sides at once, which scipy's takes one at a time."""

from collections.abc import Callable

import numpy as np

from headtohead.ratings.data.comparisons import Floats

Operator = Callable[[Floats], Floats]


def conjugate_gradients(
    times: Operator,
    precondition: Operator,
    targets: Floats,
    tolerance: float,
    iterations: int = 5000,
) -> Floats:
    """Solve times(x) = targets, column by column. A consistent singular system is fine.

    Both operators must return new arrays, which this overwrites.
    """

    def dot(one: Floats, other: Floats) -> Floats:
        products: Floats = np.einsum("i...,i...->...", one, other)
        return products

    solution, residual = np.zeros_like(targets), targets.copy()
    direction = precondition(residual)
    size = dot(residual, direction)
    goal = tolerance**2 * size
    for _ in range(iterations):
        active = size > goal
        if not active.any():
            break
        image = times(direction)
        curvature = dot(direction, image)
        active &= curvature > 0
        length = active * size / np.where(active, curvature, 1)
        residual -= np.multiply(length, image, out=image)
        solution += np.multiply(length, direction, out=image)
        smoothed = precondition(residual)
        previous, size = size, active * dot(residual, smoothed)
        direction *= size / np.where(active, previous, 1)
        direction += smoothed
    return solution
