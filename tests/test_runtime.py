"""The core's tests, inside the very runtime that the site ships."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from harness import ROOT
from lab.build import runtime, tools
from oracle import least_loss


def test_the_core_passes_inside_pyodide(tmp_path):
    home = tools.node_modules() / "pyodide"
    folders = [
        ROOT,
        home,
        tmp_path,
        runtime.compiled_libraries(home),
        Path(pytest.__file__).parents[1],
    ]
    command = ["node", ROOT / "tests/in_pyodide.mjs", *folders]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, text=True
        ) as node,
    ):
        for question in node.stdout:
            print(least_loss(*json.loads(question)), file=node.stdin, flush=True)
    report = (tmp_path / "log").read_text("utf-8")
    assert node.returncode == 0, report[-6000:]
    assert int(re.search(r"(\d+) passed", report).group(1)) > 300
