"""Data that several tests use."""

from functools import cache
from pathlib import Path

import numpy as np

import qr_core as qr

DATA = Path(__file__).parents[1] / "site" / "data"

# From R quantreg 5.94. τ: intercept, age, bmi, smoker; the summed loss; pseudo-R².
INSURANCE = {
    0.10: ((-5124.206, 265.031, 24.712, 13730.587), 652785.812, 0.574813),
    0.25: ((-4644.139, 263.711, 24.285, 14991.741), 1466182.279, 0.579353),
    0.50: ((-4496.401, 267.422, 34.437, 31010.440), 2375711.988, 0.574767),
    0.75: ((-4601.055, 269.516, 61.271, 32695.496), 2144191.103, 0.641082),
    0.90: ((-10360.810, 261.679, 411.222, 27483.230), 1705425.830, 0.562284),
}


@cache
def table(name):
    return qr.read_table(DATA / f"{name}.csv")


def insurance():
    data = table("insurance")
    return {"age": data["age"], "bmi": data["bmi"], "smoker": data["smoker"] == "yes"}, data[
        "charges"
    ]


def engel():
    return table("engel")["income"], table("engel")["foodexp"]


def base(n=200, seed=0):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, n)
    return x, 1 + 0.8 * x + (0.6 + 0.8 * x) * random.normal(size=n)


def awkward(seed, n=None):
    """A seeded problem of a random shape: (x, y, tau)."""
    random = np.random.default_rng(seed)
    n = n or int(random.choice([4, 12, 60, 300, 900]))
    size = (n, int(random.integers(1, 7)))
    x = [
        random.normal(size=size),
        random.lognormal(0, 1.5, size),
        random.integers(0, 3, size) * 1.0,
    ][seed % 3]
    noise = random.standard_t(2, n) * (1 + np.abs(x[:, 0]))
    y = x.sum(axis=1) + [noise, noise.round(), noise * (random.random(n) < 0.3), noise][seed % 4]
    order = y.argsort() if seed % 5 == 0 else slice(None)
    return x[order], y[order], float(random.choice([0.02, 0.1, 0.25, 0.5, 0.731, 0.9, 0.99]))
