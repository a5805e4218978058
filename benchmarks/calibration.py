"""How often intervals, tests and bands are right, on simulated data whose truth is known."""

import numpy as np
from scipy import stats

import qr_core as qr

from .report import marked, table

ROWS = 400
SAMPLES = 1000


def uniform(low, high):
    return lambda random, n: random.uniform(low, high, n)


def normal(random, n):
    return random.normal(size=n)


# name: τ; how x is drawn; the noise; its width as a function of x, and that width's slope
DESIGNS = {
    "fan": (0.9, uniform(0, 10), stats.norm, lambda x: 0.6 + 0.8 * x, 0.8),
    "bow tie": (0.5, uniform(-1, 1), stats.norm, lambda x: 0.05 + 2 * x**2, 0),
    "skew": (0.9, normal, stats.lognorm(1), None, 0),
    "heavy": (0.25, normal, stats.t(2), None, 0),
    "skewed x": (0.75, lambda r, n: r.lognormal(0, 0.8, n), stats.norm, lambda x: 1 + x / 2, 0.5),
    "small group": (0.75, lambda r, n: (r.random(n) < 0.2) * 1.0, stats.expon, lambda x: 1 + x, 1),
    "bounded": (0.1, uniform(0, 1), stats.uniform, None, 0),
}


def simulate(name, seed):
    tau, draw, noise, width, widening = DESIGNS[name]
    random = np.random.default_rng([seed, list(DESIGNS).index(name)])

    def sample(n):
        x = draw(random, n)
        return x, x + (width(x) if width else 1) * noise.rvs(size=n, random_state=random)

    x, y = sample(ROWS)
    slope = 1 + widening * noise.ppf(tau)
    posterior = qr.bayes(x, y, tau, seed=seed)
    found = (qr.intervals(qr.fit(x, y, tau), seed=seed), posterior, posterior.raw)
    held = [np.nan if np.isnan(f.lower[1]) else f.lower[1] <= slope <= f.upper[1] for f in found]
    # The slopes are equal wherever the noise's width is constant, or symmetric in x.
    fan = qr.fit_quantiles(x, y, [0.25, 0.5, 0.75])
    rejected = np.nan if widening else qr.equal_slopes(fan, seed=seed).joint.p_value < 0.05
    new_x, new_y = sample(1000)
    lower, upper = qr.conformal(x, y, seed=seed).predict(new_x).T
    return [*held, rejected, np.mean((lower <= new_y) & (new_y <= upper))]


def run():
    goals = [(92, 98), (90, 98), (0, 100), (0, 8), (78, 83)]
    rows = []
    for name, (tau, *_) in DESIGNS.items():
        results = np.array([simulate(name, seed) for seed in range(SAMPLES)], float)
        row = [name, tau]
        for column, (low, high) in zip(results.T, goals, strict=True):
            given = column[~np.isnan(column)]
            share = 100 * given.mean() if given.size else None
            row.append("–" if share is None else marked(f"{share:.1f}", low <= share <= high))
        rows.append([*row, int(np.isnan(results[:, 0]).sum())])
    header = [
        "Design",
        "τ",
        "Default interval",
        "Bayesian",
        "Bayesian, raw",
        "Equal slopes rejected",
        "80% band",
        "No interval given",
    ]
    return table(header, rows)
