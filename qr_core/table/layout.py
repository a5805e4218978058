"""Find the header, and which rows are data rather than titles, units, footnotes or totals."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..arrays import Indices
from ..display import listed
from ..errors import InputError
from .columns import text_kind
from .grid import Grid
from .header import Row, Survey, find_header, is_units, name_columns, survey
from .limits import check_size
from .results import Report, counted, quoted

TOTAL = r"(?i)((grand |sub)?totals?|totaux|sum|summe|gesamt|average|mean)( ?\(.*\))?:?"
FOOTNOTE = r"(?i)[*†©]|\(?\d+ rows|(sources?|notes?|quelle|fuente)\b.*:"


@dataclass(frozen=True)
class Layout:
    header: int  # One-based; 0 for none.
    rows: Indices
    columns: dict[str, int]
    units: dict[str, str]


def find_layout(grid: Grid, header: int | None, spaced: bool, report: Report) -> Layout:
    if not grid.filled.any():
        raise InputError("The file is empty. Choose one that holds a table.")
    if header and (header > len(grid) or not grid.filled[header - 1]):
        raise InputError(f"Row {header} is empty, so it cannot be the header. Choose another row.")
    kind = cache(text_kind)
    keep = np.ones(len(grid), bool)

    def read(at: int) -> Row:
        texts = grid.row(at).texts()
        return Row(int(at), texts, [kind(text) for text in texts])

    def skip(reason: str, which: Indices | list[int]) -> None:
        rows = np.array(which, np.intp)
        if len(rows := rows[keep[rows]]):
            keep[rows] = False
            report.skipped[reason] = report.skipped.get(reason, 0) + len(rows)
            text = " ".join(filter(None, grid.row(rows[0]).texts()))
            example = f", starting with row {rows[0] + 1}: {quoted(text)}" if text else "."
            report.notes.append(f"Left out {counted(len(rows), 'row')} ({reason}){example}")

    skip("empty rows", np.flatnonzero(grid.filled == 0))
    leading = grid.cells[grid.firsts]
    rules = [at for start in (b"--", b"|-", b"+-", b"==", b"| -", b"|:", b"```", b"sep=")
             for at in leading.starting_with(start)[:50]]  # fmt: skip
    rules += [at for at in range(min(len(grid), 50)) if leading.lengths[at] == 0 and keep[at]]
    skip("decoration", sorted({at for at in rules if at + 1 != header and _is_rule(read(at))}))
    body = np.flatnonzero(keep)
    body = body[body >= (header or 1) - 1]
    hashed = leading.starting_with(b"#")
    plain = body[~np.isin(body, hashed, kind="table")]
    if not len(body):
        raise InputError("The file has no rows of data. Choose one that holds a table.")
    usual = _usual_count(grid, plain if len(plain) > 1 else body)
    # A row such as "#1,Ann,3" is data, and "# x y" may be the header.
    comments = hashed[(grid.counts[hashed] != usual) | (grid.filled[hashed] == 1)]
    comments = comments[comments + 1 != header]
    if spaced and len(plain):
        comments = comments[(comments != plain[0] - 1) | (grid.counts[comments] != usual + 1)]
    skip("comments", [at for at in comments if kind(leading[at : at + 1].texts()[0]) != "missing"])

    head = [read(at) for at in body[keep[body]][: max(30, min(300, 6000 // usual))]]
    table = survey(head, usual)
    if header is None:
        top, start = find_header(head, table)
    else:
        top, start = (head[0], header - 1) if header else (None, 0)
    skip("title", np.arange(start))
    names, units = [], []
    if top:
        keep[top.at] = False
        names = top.texts[1:] if top.texts[0] == "#" and len(top.texts) > usual else top.texts
        below = next((row for row in head if row.at > top.at), None)
        if below and is_units(below, table):
            units = [text.strip("()[] ") for text in below.texts]
            skip("units", [below.at])
        skip("repeated header", _copies(grid, top.at))
    elif header is None:
        report.notes.append("No row looks like a header, so the columns are numbered.")
    skip("comments", leading.starting_with(b"# "))

    for at in np.flatnonzero(keep)[:0:-1][:100]:
        row = read(at)
        if _is_total(row, grid, np.flatnonzero(keep)):
            skip("totals", [at])
        elif _is_footnote(row, table, grid):
            skip("footnotes", [at])
        else:
            break

    rows = np.flatnonzero(keep)
    if not len(rows):
        raise InputError("The file has a header but no rows of data below it.")
    usual = _usual_count(grid, rows)
    if names and len(names) == usual - 1 and _has_row_names(grid, rows, usual):
        names = ["", *names]
        report.notes.append("The header is one name short, so the first column holds row names.")
    width = max(len(names), usual) if names or spaced else int(grid.counts[rows].max())
    check_size(rows=len(rows), columns=width)
    if len(long := _overlong(grid, rows, width)):
        skip("too many cells", long)
        report.doubts.append(
            f"Left out {counted(len(long), 'row')} with more than {counted(width, 'cell')}, "
            f"starting with row {long[0] + 1}. Put quotes around cells that hold the separator, "
            "or set another separator."
        )
        rows = np.flatnonzero(keep)
    _report_irregular_rows(grid, rows, len(names), usual, spaced, report)
    used = [
        i
        for i in range(width)
        if any(names[i : i + 1]) or grid.column(i, rows).lengths.any()  # Not an empty margin.
    ]
    columns = name_columns(names, used, report)
    found = {name: units[i] for name, i in columns.items() if i < len(units)}
    return Layout(top.at + 1 if top else 0, rows, columns, found)


def _usual_count(grid: Grid, rows: Indices) -> int:
    """The number of cells to a row that accounts for most of the filled cells."""
    return int(np.bincount(grid.counts[rows], grid.filled[rows]).argmax())


def _is_rule(row: Row) -> bool:
    return re.fullmatch(r"[+|:]*(--|==)[-=+|:]*|```\w*|sep=.?", "".join(row.texts)) is not None


def _copies(grid: Grid, at: int) -> Indices:
    """The later rows that repeat this one."""
    rows = at + 1 + np.flatnonzero(grid.filled[at + 1 :] == grid.filled[at])
    for i, raw in enumerate(grid.row(at).raw()):
        rows = rows[grid.column(i, rows).equal_to(raw)]
    return rows if grid.filled[at] > 1 else rows[:0]


def _is_total(row: Row, grid: Grid, rows: Indices) -> bool:
    i = next((i for i, text in enumerate(row.texts) if text), 0)
    if "number" not in row.kinds or not re.fullmatch(TOTAL, row.texts[i]):
        return False
    # A label that is also used higher up is a category.
    return len(grid.column(i, rows).equal_to(grid.row(row.at).raw()[i])) == 1


def _is_footnote(row: Row, table: Survey, grid: Grid) -> bool:
    """Whether a row at the end is a remark, and not a record with missing cells."""
    short = len(row.texts) != table.count
    if "text" not in row.kinds or not (short or row.filled <= max(1, table.filled / 2)):
        return False
    if re.match(FOOTNOTE, " ".join(row.texts).strip()):
        return True
    if table.count == 1 or row.among(table.valued, "number", "date"):
        return False
    apart = not grid.filled[max(0, row.at - 3) : row.at].all()
    wordy = row.filled == 1 and len("".join(row.texts).split()) >= 5
    return (short and apart) or wordy or row.among(table.valued, "text") > 0


def _has_row_names(grid: Grid, rows: Indices, count: int) -> bool:
    """R writes no name above its row names, which are all different."""
    first = grid.column(0, rows[:1000]).raw()
    last = grid.column(count - 1, rows).lengths
    return len(set(first)) == len(first) and np.count_nonzero(last) > len(rows) / 2


def _overlong(grid: Grid, rows: Indices, width: int) -> Indices:
    rows = rows[grid.counts[rows] > width]
    within = sum(grid.column(i, rows).lengths > 0 for i in range(width))
    return rows[grid.filled[rows] > within]


def _report_irregular_rows(
    grid: Grid, rows: Indices, names: int, usual: int, spaced: bool, report: Report
) -> None:
    def at(which: Indices) -> str:
        shown = listed([str(row + 1) for row in which[:3]])
        return f"{counted(len(which), 'row')} ({'such as ' if len(which) > 3 else ''}row {shown})"

    if 0 < names < usual and grid.column(usual - 1, rows).lengths.any():
        report.doubts.append(
            f"The header has {counted(names, 'name')} but the rows have {usual} cells, so names "
            "may be over the wrong columns. Check the header row and the separator, and put "
            "quotes around cells that hold the separator."
        )
    if len(short := rows[grid.counts[rows] < min(usual, names or usual)]):
        (report.doubts if spaced else report.notes).append(
            f"Cells are lacking in {at(short)}. The last columns were taken to be the missing ones."
        )
    if len(broken := rows[np.isin(rows, grid.multiline, kind="table")]):
        report.notes.append(
            f"A quoted cell runs over several lines in {at(broken)}. "
            "If those lines are rows of their own, remove the stray quote marks."
        )
