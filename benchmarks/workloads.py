"""Data to time, and the stopwatch. This file also runs inside the browser, so it needs NumPy only."""

import time

import numpy as np

SHAPES = ("normal", "skewed", "ties", "sorted", "dummies")
PERCENTILES = (np.arange(1, 100) / 100).tolist()
SEED = 2027


def sample(shape, rows, terms, seed=SEED):
    """(x, y), where x has terms − 1 columns."""
    random = np.random.default_rng([seed, rows, terms])
    size = (rows, terms - 1)
    if shape == "normal":
        x = random.normal(size=size)
        return x, x.sum(1) + random.normal(size=rows)
    if shape == "skewed":
        x = random.lognormal(size=size)
        return x, x.sum(1) + (1 + x[:, 0]) * random.standard_t(2, rows)
    if shape == "ties":
        x = random.integers(0, 10, size) * 1.0
        return x, np.round(x.sum(1) / 2 + 2 * random.normal(size=rows))
    if shape == "sorted":
        x = random.uniform(0, 10, size)
        y = x.sum(1) + (0.6 + 0.8 * x[:, 0]) * random.normal(size=rows)
        return x[y.argsort()], np.sort(y)
    odds = np.arange(1, terms + 1) ** -1.5
    level = random.choice(terms, rows, p=odds / odds.sum())
    level[:terms] = range(terms)
    x = (level[:, None] == np.arange(1, terms)) * 1.0
    return x, level + (1 + level % 3) * random.normal(size=rows)


def timed(job, budget=0.15):
    """(seconds, result): the fastest of as many runs as fit the budget, and of two if under 1 s."""
    times = []
    while not times or sum(times) < budget or (len(times) < 2 and times[0] < 1):
        began = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - began)
    return min(times), result
