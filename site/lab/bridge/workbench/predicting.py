"""Quantiles and bands for new cases, typed in or loaded from a file."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

import qr_core as qr
from qr_core.arrays import Floats
from qr_core.modelling.variables import Variable
from qr_core.steps import Steps
from qr_core.table import level_key, read_steps

from .. import words
from ..scene import Json, cell
from .study import Study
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
    out: Json = {"flags": [f"{text}." for text in flags], "quantiles": [], "line": "", "case": ""}
    out["given"] = (
        "For " + ", ".join(f"{name} = {values[0]}" for name, values in case.items()) + ":"
        if case
        else ""
    )
    if np.isnan(values).any():
        return out

    def between(ends: Floats) -> str:
        return " and ".join(words.amount(end, model.unit, 4) for end in ends)

    out["quantiles"] = [
        {"tau": level, "name": words.percentile(level), "value": words.amount(value, model.unit, 4)}
        for level, value in zip(fan.taus.tolist(), values, strict=True)
    ]
    if found := study.intervals.get(tau):
        (ends,), _ = model.predict(found.band, case)
        out["line"] = (
            "No honest interval exists here; the notes above say why."
            if np.isnan(ends).any()
            else (
                f"The true {words.percentile(tau)} for such cases lies between "
                f"{between(ends)}, with "
                f"{study.level_text} confidence ({found.method})."
            )
        )
    if study.band:
        (ends,), _ = model.predict(study.band, case)
        out["case"] = " ".join(study.band.notes) or (
            f"Expect {model.response} between {between(ends)}. Such bands hold "
            f"{words.percent(study.band.level)} of new cases ({study.band.method})."
        )
    return out


def read_cases(study: Study, table: qr.Table, data: bytes) -> Steps[qr.Table]:
    """Columns are matched to the model's whatever their case or spacing, and given its types."""
    cases = yield from read_steps(data)
    own = {level_key(name): name for name in table}
    names = {name: name if name in table else own.get(level_key(name), name) for name in cases}
    kinds = {n: table.columns[names[n]].kind for n in cases if names[n] in study.model.variables}
    if types := {name: kind for name, kind in kinds.items() if cases.columns[name].kind != kind}:
        cases = yield from read_steps(data, types=types)
    cases = replace(
        cases, columns={names[n]: replace(c, name=names[n]) for n, c in cases.columns.items()}
    )
    study.model.predict(study.fan(), part(cases, slice(1)))  # A missing column is refused here.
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
