"""Runs Python in Chromium, on the runtime that the site ships."""

import gzip
import json
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from harness import DIST, ROOT, browser, serve
from lab.build import tools

PACKS = ["numpy", "app", "more-libraries", "more-app"]
BOOT = """async (packs) => {
    const { loadPyodide } = await import("./pyodide.mjs");
    window.pyodide = await loadPyodide({ stdLibURL: "stdlib.zip" });
    const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
    for (const name of packs) {
        const bytes = await (await fetch(`${name}.zip`)).arrayBuffer();
        pyodide.unpackArchive(bytes, "zip", { extractDir });
    }
    pyodide.runPython("import json, workloads");
}"""


@contextmanager
def in_chromium():
    """Yields call(name, *arguments), which runs that function of workloads.py in the browser."""
    with tempfile.TemporaryDirectory() as scratch, browser() as chromium, serve(scratch) as site:
        folder = Path(scratch)
        shutil.copytree(tools.node_modules() / "pyodide", folder, dirs_exist_ok=True)
        for name in ["stdlib", *PACKS]:
            pack = next(DIST.glob(f"assets/{name}-*.bin"))
            (folder / f"{name}.zip").write_bytes(gzip.decompress(pack.read_bytes()))
        shutil.make_archive(folder / "workloads", "zip", ROOT / "benchmarks", "workloads.py")
        page = chromium.new_page()
        page.goto(site.url)
        page.evaluate(BOOT, [*PACKS, "workloads"])

        def call(name, *arguments):
            code = f"json.dumps(workloads.{name}(*{arguments!r}))"
            return json.loads(page.evaluate("code => pyodide.runPython(code)", code))

        yield call
