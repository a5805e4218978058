"""Columns from any table: one of ours, a dict, or a pandas or Polars frame."""

from numbers import Real
from typing import Any

import numpy as np

from .. import inputs
from ..errors import InputError
from ..table import Column, Table, level_key


def column(data: Any, name: str) -> Column:
    keys = inputs.column_keys(data)
    if keys is None:
        raise InputError(f"data is a {type(data).__name__}. Give a table, a dict or a data frame.")
    if name not in keys:
        raise InputError(f"There is no column {name!r}. The columns are {keys}.")
    if isinstance(data, Table):
        return data.columns[name]
    values = np.atleast_1d(
        data[name] if hasattr(data[name], "dtype") else np.array(data[name], object)
    )
    if values.ndim != 1:
        raise InputError(f"Column {name!r} has shape {values.shape}. Give one value for each row.")
    if values.dtype.kind in "iuf":
        return Column(name, "number", values.astype(float), (), "", 0)
    if values.dtype.kind != "M":
        cells = [None if _is_missing(cell) else cell for cell in values.tolist()]
        present = [cell for cell in cells if cell is not None]
        if all(
            isinstance(cell, Real) and not isinstance(cell, bool | np.bool_) for cell in present
        ):
            return Column(name, "number", np.array(cells, float), (), "", 0)
        if not all(hasattr(cell, "toordinal") for cell in present):
            return _categories(name, [None if cell is None else str(cell) for cell in cells])
        values = np.array([cell and cell.isoformat()[:19] for cell in cells], "datetime64[s]")
    days = (values - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return Column(name, "date", days, (), "", 0)


def as_category(numbers: Column) -> Column:
    if numbers.kind == "category":
        return numbers
    found = np.unique(numbers.values[~np.isnan(numbers.values)])
    codes = np.where(np.isnan(numbers.values), np.nan, found.searchsorted(numbers.values))
    levels = tuple(show(value, numbers.kind, 15) for value in found.tolist())
    return Column(numbers.name, "category", codes, levels, "", numbers.unreadable)


def show(value: float, kind: str, digits: int = 4) -> str:
    """A number or a date (in days since 1970) as text."""
    if kind == "date":
        moment = str(np.datetime64(round(value * 86400), "s"))
        return moment.removesuffix("T00:00:00").replace("T", " ")
    return f"{value:.0f}" if 10**digits <= abs(value) < 1e15 else f"{value:.{digits}g}"


def _is_missing(cell: Any) -> bool:
    return cell is None or (
        not cell.strip() if isinstance(cell, str) else str(cell) in ("nan", "<NA>", "NaT")
    )


def _categories(name: str, cells: list[str | None]) -> Column:
    keys = {cell: level_key(cell) for cell in dict.fromkeys(cells) if cell is not None}
    spelling = {key: cell.strip() for cell, key in reversed(keys.items())}
    order = {key: index for index, key in enumerate(sorted(spelling))}
    codes = np.array([np.nan if cell is None else order[keys[cell]] for cell in cells], float)
    return Column(name, "category", codes, tuple(spelling[key] for key in order), "", 0)
