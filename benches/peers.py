"""The programs that banditcheck is timed against. Each plays one run and returns its regret."""

from dataclasses import dataclass

import numpy as np
from contextualbandits.linreg import LinearRegression
from mabwiser.mab import MAB, LearningPolicy
from numba import njit
from numpy.typing import NDArray

Array = NDArray[np.float64]

NOISE, LAMBDA, DELTA, NORM = 0.1, 1e-3, 1e-3, 1.0
# The libraries take a fixed radius. This is about OFUL's on the cube.
ALPHA = 1.6


@dataclass(frozen=True)
class Instance:
    arms: Array
    means: Array


def cube(count: int = 1000, dimension: int = 20) -> Instance:
    """Features and means in [0, 1], as in Ghosh section 7.1."""
    random = np.random.default_rng(0)
    arms = random.random((count, dimension))
    return Instance(arms, arms @ (random.random(dimension) / dimension))


def sphere(count: int = 1000, dimension: int = 20) -> Instance:
    """Unit arms and a weight vector of length 0.1, so that many arms are nearly best."""
    points = np.random.default_rng(0).standard_normal((count + 1, dimension))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return Instance(points[:-1], 0.1 * points[:-1] @ points[-1])


@njit(fastmath=True)
def first_largest(values: Array) -> int:
    """Faster than argmax, since a maximum of integers vectorises and one of floats does not.

    The values must be positive, since their bits are compared."""
    bits = values.view(np.int64)
    top = 0
    for at in range(len(bits)):
        top = max(top, bits[at])
    at = 0
    while bits[at] != top:
        at += 1
    return at


@njit(fastmath=True)
def numba_oful(arms: Array, means: Array, noise: Array) -> float:
    """OFUL by rank-one updates of every arm's estimate and squared width."""
    count, dimension = arms.shape
    # Padded, so that four features can share each pass over the arms.
    by_feature = np.zeros((dimension + 3, count))
    by_feature[:dimension] = arms.T
    direction = np.zeros(dimension + 3)
    precision = np.eye(dimension) / LAMBDA
    fitted, spread = np.zeros(count), np.sum(arms**2, axis=1) / LAMBDA
    shared, upper = np.zeros(count), np.empty(count)
    confidence, earned, step, damping = -2 * np.log(DELTA), 0.0, 0.0, 0.0
    for draw in noise:
        radius = np.sqrt(LAMBDA) * NORM + NOISE * np.sqrt(confidence)
        for i in range(count):
            fitted[i] += step * shared[i]
            spread[i] = max(spread[i] - damping * shared[i] ** 2, 0.0)
            upper[i] = fitted[i] + radius * np.sqrt(spread[i])
            shared[i] = 0.0
        pulled = first_largest(upper)
        earned += means[pulled]
        x, growth = arms[pulled], 1.0
        direction[:] = 0.0
        for row in range(dimension):
            for column in range(dimension):
                direction[column] += precision[row, column] * x[row]
        for row in range(dimension):
            growth += direction[row] * x[row]
        damping = 1 / growth
        step = damping * (means[pulled] + draw - fitted[pulled])
        confidence += np.log(growth)
        for row in range(dimension):
            loss = damping * direction[row]
            for column in range(dimension):
                precision[row, column] -= loss * direction[column]
        for j in range(0, dimension, 4):
            a, b, c, d = direction[j], direction[j + 1], direction[j + 2], direction[j + 3]
            p, q, r, s = by_feature[j], by_feature[j + 1], by_feature[j + 2], by_feature[j + 3]
            for i in range(count):
                shared[i] += a * p[i] + b * q[i] + c * r[i] + d * s[i]
    return float(len(noise) * means.max() - earned)


@njit(fastmath=True)
def numba_ucb1(arms: Array, means: Array, noise: Array, tuned: bool) -> float:
    """UCB1 with each arm's mean and 1/√n kept, so that a score is one multiply-add.

    Finding the best score is then most of the work: by `first_largest` if tuned, else by argmax."""
    count = len(arms)
    totals, pulls = np.zeros(count), np.zeros(count)
    averages, widths, upper = np.zeros(count), np.zeros(count), np.empty(count)
    for seen, draw in enumerate(noise):
        if seen < count:
            pulled = seen
        else:
            level = np.sqrt(2 * np.log(seen))
            for i in range(count):
                upper[i] = averages[i] + level * widths[i]
            pulled = first_largest(upper) if tuned else int(np.argmax(upper))
        totals[pulled] += means[pulled] + draw
        pulls[pulled] += 1
        averages[pulled], widths[pulled] = (
            totals[pulled] / pulls[pulled],
            1 / np.sqrt(pulls[pulled]),
        )
    return float(np.sum(pulls * (means.max() - means)))


def contextualbandits(arms: Array, means: Array, noise: Array) -> float:
    """One shared model in the library's compiled regression class, below its policy classes."""
    model = LinearRegression(lambda_=LAMBDA, fit_intercept=False, method="sm", use_float=False)
    pulled, earned = 0, 0.0
    for draw in noise:
        earned += means[pulled]
        model.partial_fit(arms[pulled : pulled + 1], np.array([means[pulled] + draw]))
        pulled = int(model.predict_ucb(arms, alpha=ALPHA).argmax())
    return float(len(noise) * means.max() - earned)


def mabwiser(arms: Array, means: Array, noise: Array) -> float:
    """One shared model: a bandit with a single action, whose contexts are our arms."""
    model = MAB([0], LearningPolicy.LinUCB(alpha=ALPHA, l2_lambda=LAMBDA))
    pulled, earned = 0, 0.0
    for draw in noise:
        earned += means[pulled]
        model.partial_fit([0], [means[pulled] + draw], arms[pulled : pulled + 1])
        pulled = int(np.argmax([scores[0] for scores in model.predict_expectations(arms)]))
    return float(len(noise) * means.max() - earned)
