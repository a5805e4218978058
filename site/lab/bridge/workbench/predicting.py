"""Quantiles and bands for new cases, typed in or loaded from a file."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

import qr_core as qr
from qr_core.arrays import Floats
from qr_core.display import listed
from qr_core.modelling.variables import Variable
from qr_core.steps import Steps
from qr_core.table import level_key, read_steps

from .. import words
from ..scene import Json, cell
from .study import FOLDS, Study
from .tables import texts

LISTED = 20


def _typed_value(variable: Variable, text: str | None) -> Any:
    """The page's fields give a level, an ISO date or a plain number; None if left untouched."""
    if variable.levels:
        return variable.levels[int(variable.typical)] if text is None else text
    if variable.kind == "number":
        return (
            variable.typical
            if text is None
            else float(text)
            if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text)
            else np.nan
        )
    try:
        return np.datetime64(round(variable.typical * 86400) if text is None else text, "s")
    except ValueError:
        return np.datetime64("NaT", "s")


def typed(study: Study, tau: float, view: Json) -> Json:
    model, fan, given = study.model, study.fan(tau), dict(view["case"])
    case = {
        name: np.array([_typed_value(v, given.get(name))]) for name, v in model.variables.items()
    }
    (values,), flags = model.predict(fan, case)
    out: Json = {"flags": [f"{text}." for text in flags], "quantiles": []}
    if np.isnan(values).any():
        return out | {"given": "", "line": "", "case": ""}

    def amount(value: float) -> str:
        rounding = 0 if model.log else 1e-12 * study.design.spread
        return words.amount(value if abs(value) > rounding else 0, model.unit, 4)

    def between(ends: Floats) -> str:
        low, high = map(amount, ends)
        return f"at {low}" if low == high else f"between {low} and {high}"

    line = fall = "Not yet worked out."
    if found := study.intervals.get(tau):
        (ends,), _ = model.predict(found.band, case)
        line = (
            f"The true {words.percentile(tau)} for such cases lies {between(ends)}, with "
            f"{study.level_text} confidence ({found.method})."
        )
        if np.isnan(ends).any():
            line = "No honest interval exists here; the notes under the picture say why."
    if study.band:
        (ends,), _ = model.predict(study.band, case)
        fall = " ".join(study.band.notes) or (
            f"Expect {model.response} {between(ends)}. Such bands hold "
            f"{words.percent(study.band.level)} of new cases ({study.band.method})."
        )
    elif len(model.y) < FOLDS:
        fall = "There are too few rows to hold any out, so no band can be calibrated."
    tiles = [
        {"tau": level, "name": words.percentile(level), "value": amount(value)}
        for level, value in zip(fan.taus.tolist(), values, strict=True)
    ]
    described = ", ".join(f"{name} = {column[0]}" for name, column in case.items())
    return out | {
        "quantiles": tiles,
        "given": f"For {described or 'any case'}:",
        "line": line,
        "case": fall,
    }


def read_cases(study: Study, table: qr.Table, data: bytes) -> Steps[qr.Table]:
    """Columns are matched to the model's whatever their case or spacing, and given its types."""
    cases = yield from read_steps(data)
    own = {level_key(name): name for name in table}
    names = {name: name if name in table else own.get(level_key(name), name) for name in cases}
    if missing := [repr(name) for name in study.model.variables if name not in names.values()]:
        raise qr.InputError(
            f"The file of cases has no column {listed(missing)}, which this model needs. Add "
            "it, and load the file again."
        )
    kinds = {n: table.columns[names[n]].kind for n in cases if names[n] in study.model.variables}
    if types := {name: kind for name, kind in kinds.items() if cases.columns[name].kind != kind}:
        cases = yield from read_steps(data, types=types)
    cases = replace(
        cases, columns={names[n]: replace(c, name=names[n]) for n, c in cases.columns.items()}
    )
    return cases


def part(table: qr.Table, rows: slice) -> qr.Table:
    columns = {name: replace(c, values=c.values[rows]) for name, c in table.columns.items()}
    return replace(table, columns=columns, rows=len(range(table.rows)[rows]))


def predictions(study: Study, tau: float, cases: qr.Table) -> tuple[list[str], Floats, list[str]]:
    """Column names, their values for each case, and each case's cautions."""
    fan = study.fan(tau)
    values, flags = study.model.predict(fan, cases)
    names = [f"quantile {level:g}" for level in fan.taus]
    if study.band:
        names += [f"{words.percent(study.band.level)} band {end}" for end in ("lower", "upper")]
        values = np.hstack([values, study.model.predict(study.band, cases).values])
    cautions = [""] * cases.rows
    for text, rows in flags.items():
        for row in np.flatnonzero(rows).tolist():
            cautions[row] += "; " * bool(cautions[row]) + text
    return names, values, cautions


def listing(study: Study, tau: float, cases: qr.Table) -> Json:
    first = part(cases, slice(LISTED))
    names, values, cautions = predictions(study, tau, first)
    given = [texts(first.columns[name], slice(None)) for name in study.model.variables]
    rows = [
        [
            *(cell(column[row]) for column in given),
            *(cell(words.number(v, 6)) for v in values[row]),
            cell(cautions[row], prose=True),
        ]
        for row in range(first.rows)
    ]
    caption = (
        f"{words.counted(cases.rows, 'case')}."
        + f" The first {LISTED} are shown; the download has all." * (cases.rows > LISTED)
    )
    header = [cell(name) for name in (*study.model.variables, *names, "cautions")]
    return {
        "header": header,
        "rows": rows,
        "caption": " ".join([caption, *cases.doubts, *cases.notes]),
    }
