"""Any error but a refusal stops Python in the page, so odd tables and models are tried here."""

import json
import random
from types import SimpleNamespace

import pytest

from lab import SITE, bridge
from lab.bridge import lesson, workbench

BLANK = json.loads((SITE / "data/catalogue.json").read_text("utf-8"))["blank"]
COLUMNS = {
    "noise": lambda draw, _: round(draw.gauss(0, 1), 4),
    "positive": lambda draw, _: round(draw.lognormvariate(0, 2), 4),
    "huge": lambda draw, _: draw.gauss(0, 1) * 1e150,
    "tiny": lambda draw, _: draw.random() * 1e-150,
    "count": lambda draw, _: draw.choice([0, 0, 0, 1, 2]),
    "row": lambda _, row: row + 1,
    "constant": lambda *_: 5,
    "gappy": lambda draw, _: draw.choice(["", "", 1.5, draw.random()]),
    "intercept": lambda draw, _: draw.choice(["a", "b", "b", "c", ""]),
    "single": lambda *_: "only",
    "day": lambda draw, _: f"20{draw.randint(10, 12)}-0{draw.randint(1, 9)}-15",
}


def ask(name, data=None, /, **arguments):
    """The reply, which has a result or an error. No sentence in it may show a NaN."""
    given = data and SimpleNamespace(to_bytes=lambda: data)
    reply = bridge.handle(1, name, json.dumps(arguments), given)
    while reply.startswith('{"progress"'):
        reply = bridge.handle(1, "step", "")
    assert " nan" not in reply.lower()
    return json.loads(reply)


@pytest.mark.parametrize("seed", [*range(60), 328, 424, 5993])
def test_the_workbench_answers_or_refuses(seed):
    draw = random.Random(seed)
    rows = [
        [make(draw, k) for make in COLUMNS.values()] for k in range(draw.choice([1, 2, 4, 9, 60]))
    ]
    text = "\n".join(",".join(map(str, row)) for row in [COLUMNS, *rows]).encode()
    assert "result" in ask("workbench.read", text, reading={"header": 1}, units={})

    response = draw.choice(list(COLUMNS)[:8])
    names = draw.sample([name for name in COLUMNS if name != response], draw.randint(0, 3))
    forms = ["plain"] * 6 + ["log", "spline", "category"]
    spec = BLANK["spec"] | {
        "response": response,
        "logResponse": response in ("positive", "tiny", "constant") and draw.random() < 0.5,
        "predictors": [
            {"name": n, "form": draw.choice(forms), "pieces": 3, "baseline": None} for n in names
        ],
        "interactions": [names[:2]] if len(names) > 1 and draw.random() < 0.4 else [],
        "weights": draw.choice([None, None, None, "positive", "count"]),
        "cluster": draw.choice([None, None, "row", "day"]),
        "penalty": draw.choice([0, 0, 0, 0.05]),
        "taus": draw.choice([[0.5], [0.25, 0.5], [0.001, 0.999]]),
        "method": draw.choice(["bootstrap", "nid", "refit", "kernel"]),
    }
    if "error" in ask("workbench.fit", spec=spec):
        return
    tau = draw.choice([0.01, 0.37, 0.5])
    view = BLANK["view"] | {
        "band": draw.choice(["line", "cases"]),
        "x": draw.choice([None, *names]),
    }
    ask("workbench.read_cases", text)
    for name, arguments in (
        ("points", {"view": view}),
        ("frame", {"tau": tau, "view": view, "parts": list(workbench.PARTS)}),
        ("deepen", {"tau": tau, "everything": spec["method"] != "bootstrap"}),
        ("frame", {"tau": tau, "view": view, "parts": list(workbench.PARTS)}),
        ("coefficients_csv", {"tau": tau}),
        ("predictions_csv", {"tau": tau, "own_rows": True}),
    ):
        assert "result" in (reply := ask(f"workbench.{name}", **arguments)), reply
    priors = [{"term": "intercept", "mean": 1, "sd": 2}] * draw.randint(0, 1)
    ask(
        "workbench.sample",
        tau=tau,
        view=view,
        beliefs=BLANK["beliefs"] | {"draws": 60, "priors": priors},
    )


@pytest.mark.parametrize("name", lesson.FIGURES)
def test_every_figure_draws_at_the_ends_of_its_controls(name):
    controls = lesson.FIGURES[name].controls
    for key, control in controls.items():
        for value in (control.low, control.high) if hasattr(control, "low") else (False, True):
            values = {other: c.value for other, c in controls.items()} | {key: value}
            assert ask("lesson.draw", name=name, values=values)["result"]["charts"]
