"""How much the playground downloads, and how soon it is ready beside stock Pyodide."""

import gzip
import shutil
import statistics
import tempfile
from pathlib import Path

from harness import DIST, ROOT, browser, serve
from lab.build import runtime, tools

from .report import marked, table

RUNS = 9
STOCK_WORKER = """
import { loadPyodide } from "./pyodide/pyodide.mjs";
const bytes = (url) => fetch(url).then((response) => response.arrayBuffer());
const files = [loadPyodide(), bytes("numpy.whl"), bytes("core.zip")];
const [pyodide, numpy, core] = await Promise.all(files);
pyodide.unpackArchive(numpy, "wheel");
pyodide.unpackArchive(core, "zip");
pyodide.runPython("import qr_core; qr_core.fit([0, 1, 2], [0, 2, 3])");
postMessage(0);
"""
STOCK_PAGE = """<body><script>
const worker = new Worker("worker.js", { type: "module" });
worker.onmessage = () => (document.body.dataset.python = "ready");
</script>"""
WATCH = """window.readyAt = new Promise((resolve) => new MutationObserver(() =>
    document.body?.dataset.python === "ready" && resolve(performance.now())
).observe(document, { subtree: true, attributeFilter: ["data-python"] }))"""
FETCHED = """(before) => ["index.html", ...performance.getEntriesByType("resource")
    .filter((entry) => entry.startTime < before)
    .map((entry) => new URL(entry.name).pathname.slice(1))]"""


def _stock(folder):
    shutil.copytree(tools.node_modules() / "pyodide", folder / "pyodide")
    shutil.copy(
        next(tools.wheels(runtime.SCRIPTS / "wheels.txt").glob("numpy*")), folder / "numpy.whl"
    )
    shutil.make_archive(folder / "core", "zip", ROOT, "qr_core")
    (folder / "worker.js").write_text(STOCK_WORKER)
    (folder / "index.html").write_text(STOCK_PAGE)


def _visit(chromium, url):
    with chromium.new_context() as context:
        context.add_init_script(WATCH)
        page = context.new_page()
        page.wait_for_timeout(1000)  # Let the new window's own start-up finish.
        page.goto(url)
        ready = page.evaluate("readyAt")
        return ready / 1000, page.evaluate(FETCHED, ready - 100)


def run():
    with tempfile.TemporaryDirectory() as folder, browser() as chromium:
        _stock(Path(folder))
        with serve(DIST) as ours, serve(folder) as stock:
            visits = [[_visit(chromium, site.url) for site in (ours, stock)] for _ in range(RUNS)]
    mine, theirs = (statistics.median(visit[k][0] for visit in visits) for k in (0, 1))
    files = [DIST / name for name in visits[0][0][1]]
    first = sum(len(gzip.compress(f.read_bytes(), 6)) for f in files if f.suffix != ".bin") / 1e3
    wire = sum(file.stat().st_size for file in files) / 1e6
    rows = [
        ["First picture, compressed", marked(f"{first:.0f} kB", first <= 200), "200 kB"],
        [
            "All that loads before Python is ready, from a server that does not compress",
            marked(f"{wire:.2f} MB", wire <= 8.5),
            "8.5 MB",
        ],
        [
            f"Python ready ({mine:.2f} s) against stock Pyodide and NumPy ({theirs:.2f} s)",
            marked(f"{theirs / mine:.2f}× sooner", theirs / mine >= 2.5),
            "2.5×",
        ],
    ]
    return table(["Measure", "Result", "Goal"], rows)
