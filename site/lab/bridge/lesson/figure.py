"""How a figure and its controls are declared. The page's markup is made from these."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..scene import Json


class Slider(NamedTuple):
    label: str
    value: float
    low: float
    high: float
    step: float


class Switch(NamedTuple):
    label: str
    value: bool


class Figure(NamedTuple):
    draw: Callable[..., Any]
    controls: dict[str, Slider | Switch]


FIGURES: dict[str, Figure] = {}


def figure(**controls: Slider | Switch) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(draw: Callable[..., Any]) -> Callable[..., Any]:
        FIGURES[draw.__name__] = Figure(draw, controls)
        return draw

    return register


def tau_slider(value: float, step: float = 0.05) -> Slider:
    return Slider("τ", value, step, round(1 - step, 2), step)


def shown(charts: list[Json], sentence: str, labels: Json | None = None, **facts: float) -> Json:
    """`labels` replaces the values shown beside sliders; `facts` are for the prose to quote."""
    return {"charts": charts, "sentence": sentence, "labels": labels or {}, "facts": facts}


def handle(control: str, along: str, at: float, colour: float | str) -> Json:
    """A grip that moves `control` along one axis, standing `at` a place on the other."""
    return {"control": control, "along": along, "at": at, "colour": colour}
