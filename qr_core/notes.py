"""Plain-word cautions about a fit."""

import re
from collections.abc import Iterable

import numpy as np

from .design import Design
from .display import listed

COLLINEAR = 100  # A variance inflation factor: the others explain 99% of the column.


def on_design(design: Design) -> list[str]:
    notes = []
    names = np.array(design.names, object)
    if dropped := [repr(name) for name in names[~design.kept]]:
        one = len(dropped) == 1
        notes.append(
            f"{listed(dropped)} {'was' if one else 'were'} dropped as redundant: the other terms "
            f"already determine {'it, so its coefficient is' if one else 'them, so theirs are'} 0."
        )
    if tangled := [repr(name) for name in names[design.kept][_inflation(design) > COLLINEAR]]:
        notes.append(
            f"{listed(tangled)} {'is' if len(tangled) == 1 else 'are'} nearly collinear with "
            "other predictors. The predictions are sound, but the separate "
            "coefficients are unstable."
        )
    return notes


def rows_beyond(design: Design, tau: float) -> float:
    return round(design.rows * min(tau, 1 - tau), 6)


def on_tail(design: Design, tau: float) -> list[str]:
    beyond = rows_beyond(design, tau)
    if beyond >= max(5, 2 * len(design.x)):
        return []
    return [
        f"Too few rows lie beyond τ = {tau:g}: about {beyond:.2g} of {design.rows:,}. "
        "The fit rests on a few extreme rows, and another sample could give a very different one."
    ]


def not_unique(tau: float) -> str:
    return f"At τ = {tau:g} the optimum is not unique: other coefficients give the same loss."


def merged(notes: Iterable[str]) -> list[str]:
    """Each note once, with those that differ only in their τ made into one."""
    taus: dict[tuple[str, ...], list[str]] = {}
    for note in dict.fromkeys(notes):
        before, *found = re.split(r"(?<=τ = )([\d.e-]*\d)", note, maxsplit=1)
        taus.setdefault((before, *found[1:]), []).extend(found[:1])
    return [listed(values, 12).join(around) for around, values in taus.items()]


def _inflation(design: Design) -> np.ndarray:
    whiten = design.whiten[:, design.kept] * design.scale[design.kept]
    columns = np.linalg.inv(whiten)[:, design.intercept :]  # each in whitened terms, less its mean
    return np.asarray((whiten**2).sum(axis=0) * (columns**2).sum(axis=1))
