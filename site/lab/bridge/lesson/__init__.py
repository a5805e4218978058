"""The lesson's figures. Each is a function from its controls' values to charts and a sentence."""

from typing import Any

from ..scene import Json
from . import case, fitting, ideas, pitfalls, spread  # Importing them fills FIGURES.
from .figure import FIGURES

__all__ = ["FIGURES", "case", "draw", "fitting", "ideas", "pitfalls", "spread"]


def draw(name: str, values: Json) -> Any:
    return FIGURES[name].draw(**values)
