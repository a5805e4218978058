"""Standard errors, confidence intervals and p-values."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .. import inputs
from ..arrays import Flags, Floats
from ..display import Printable, Summary
from ..distributions import t_critical, t_two_sided
from ..errors import InputError
from ..least_squares import LeastSquares
from ..results import Fit
from ..steps import finish
from .uncertainty import Uncertainty, measure, settings


@dataclass(frozen=True, repr=False, eq=False)
class Intervals(Printable):
    """Entries are NaN where no number would be honest, and `notes` says why."""

    fit: Fit | LeastSquares
    level: float
    method: str
    notes: list[str]
    df: int
    covariance: Floats  # of the whitened coefficients, in units of the design's spread
    withheld: Flags

    @property
    def names(self) -> tuple[str, ...]:
        return self.fit.names

    @property
    def coef(self) -> Floats:
        return self.fit.coef

    @cached_property
    def se(self) -> Floats:
        se = self.fit.design.deviations(self.covariance, self.fit.design.to_units.T)
        return np.where(self.withheld | (se == 0), np.nan, se)

    @property
    def lower(self) -> Floats:
        return self.coef - t_critical(self.level, self.df) * self.se

    @property
    def upper(self) -> Floats:
        return self.coef + t_critical(self.level, self.df) * self.se

    @cached_property
    def p_value(self) -> Floats:
        """For the hypothesis that the coefficient is 0."""
        return np.array([t_two_sided(t, self.df) for t in (self.coef / self.se).tolist()])

    def band(self, x: Any, baseline: Any = None) -> Floats:
        """Where the true line lies at each new row (not where a new case will fall): (rows, 2).

        With `baseline` rows, the interval is for the line's height at x less its height there.
        """
        design = self.fit.design
        centre, white = self.fit.predict(x), design.whitened(x)
        unknown = design.leans_on(x, self.withheld)
        if baseline is not None:
            centre, white = centre - self.fit.predict(baseline), white - design.whitened(baseline)
            unknown |= design.leans_on(baseline, self.withheld)
        half = t_critical(self.level, self.df) * design.deviations(self.covariance, white)
        half[unknown | (half == 0)] = np.nan
        return np.stack([centre - half, centre + half], axis=1)

    def _summary(self) -> Summary:
        columns = (self.names, self.coef, self.se, self.lower, self.upper, self.p_value)
        title = f"{100 * self.level:g}% confidence intervals ({self.method})"
        header = ["term", "coef", "se", "lower", "upper", "p"]
        return Summary(title, header, list(zip(*columns, strict=True)), self.notes)


def intervals(
    fit: Fit | LeastSquares,
    level: float = 0.95,
    method: str | None = None,
    draws: int = 500,
    seed: int = 0,
    *,
    cluster: Any = None,
) -> Intervals:
    """Intervals by "bootstrap", "nid" or "kernel". The default is the bootstrap up to 50,000 rows.

    `cluster` labels rows that are not independent of each other. A least-squares fit gets its own
    textbook intervals.
    """
    level = inputs.share(level, "level")
    if isinstance(fit, LeastSquares):
        if method is not None or cluster is not None:
            raise InputError("method and cluster apply to quantile fits. Leave them out for ols.")
        return _textbook(fit, level)
    if not isinstance(fit, Fit):
        raise InputError(f"fit is a {type(fit).__name__}. Give one fit, such as fan[0].")
    return summarise(
        finish(measure(fit, settings(fit.design, method, draws, seed, cluster))), level
    )


def summarise(found: Uncertainty, level: float) -> Intervals:
    terms, clusters = len(found.fit.design.x), found.settings.clusters
    df = max(found.fit.design.rows - terms if clusters is None else clusters - 1, 1)
    covariance = np.zeros((terms, terms)) if found.factor is None else found.between(found)
    return Intervals(
        found.fit, level, found.settings.label, found.notes, df, covariance, found.thin
    )


def _textbook(fit: LeastSquares, level: float) -> Intervals:
    design = fit.design
    df = max(design.rows - len(design.x), 1)
    variance = np.sum((design.residuals(fit.white) / design.spread) ** 2) / df
    covariance = np.asarray(variance * np.linalg.inv(design.x @ design.x.T), float)
    notes = [] if variance else ["No interval: every row lies exactly on the fit."]
    return Intervals(fit, level, "normal theory", notes, df, covariance, ~design.kept)
