"""The site from a sub-path, from nginx, from disk, and in Firefox; and what it downloads."""

import gzip
import json
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

import harness
from harness import DIST, pixel
from pages import modelled, slide


def work_both_pages(visit, base, **options):
    page = visit(base=base, **options)
    page.mouse.click(*pixel(page.locator("#plot"), 2, 20))
    expect(page.locator("#sentence")).to_contain_text("of 81 points")
    page.get_by_role("link", name="Workbench", exact=True).click()
    page.click("[data-example=engel]")
    modelled(page, "foodexp ~ income")
    expect(page.locator("#coefficients")).to_contain_text("0.560181")
    return page


@contextmanager
def listening(command):
    """Run `command(port)`, and yield the port once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        command(port), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            for _ in range(600):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                assert process.poll() is None, f"{process.args[0]} stopped"
                time.sleep(0.05)
            yield port
        finally:
            process.terminate()


def test_a_sub_path_under_pythons_server(visit, tmp_path):
    shutil.copytree(DIST, tmp_path / "courses" / "stats 101")
    with listening(
        lambda port: [
            sys.executable,
            "-m",
            "http.server",
            str(port),
            "-b",
            "127.0.0.1",
            "-d",
            tmp_path,
        ]
    ) as port:
        work_both_pages(visit, f"http://127.0.0.1:{port}/courses/stats%20101/")


def test_nginx_with_its_default_types(visit):
    program = harness.nginx()
    built = subprocess.run([program, "-V"], capture_output=True, text=True).stderr
    types = Path(re.search(r"--conf-path=(\S+)", built).group(1)).with_name("mime.types")
    with tempfile.TemporaryDirectory() as folder:
        temporary = "".join(
            f"{kind}_temp_path {folder};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )

        def command(port):
            Path(folder, "conf").write_text(
                f"daemon off; master_process off; pid {folder}/pid; events {{}} http "
                f"{{ include {types}; access_log off;"
                f"default_type application/octet-stream; {temporary} server "
                f'{{ listen 127.0.0.1:{port}; root "{DIST}"; }} }}'
            )
            return [program, "-e", "stderr", "-c", f"{folder}/conf"]

        with listening(command) as port:
            work_both_pages(visit, f"http://127.0.0.1:{port}/")


def test_from_disk_with_no_network(visit):
    work_both_pages(visit, DIST.as_uri() + "/", offline=True)


def test_embedded_in_a_course_page(visit, tmp_path):
    shutil.copytree(DIST, tmp_path / "lab")
    snippet = re.search(
        r"<iframe.*</iframe>", (harness.ROOT / "docs/hosting.md").read_text("utf-8"), re.DOTALL
    ).group()
    (tmp_path / "course.html").write_text(f'<link rel="icon" href="data:,">{snippet}')
    with harness.serve(tmp_path) as server:
        frame = visit("course.html", base=server.url, wait=False).frame_locator("iframe")
        expect(frame.locator("#sentence")).to_contain_text("of 235 points")
        expect(frame.locator("#lesson")).to_be_hidden()


def test_the_download_is_small_and_happens_once(visit):
    with harness.serve(DIST) as server:
        page = visit(base=server.url)
        slide(page, "#tilt-tau", 0.5)
        expect(page.locator("#figure-tilt .reading")).to_contain_text("τ = 0.5")
        files = [DIST / path[1:] for path, _ in server.log]
        assert (
            sum(len(gzip.compress(f.read_bytes(), 6)) for f in files if f.suffix != ".bin")
            <= 200_000
        )
        assert sum(f.stat().st_size for f in files if not f.name.startswith("more-")) <= 8_500_000
        assert all(
            re.search(r"-\w{8,}\.\w+$", file.name) for file in files if file.suffix != ".html"
        )

        server.log.clear()
        for path in ("index.html?again", "workbench.html"):
            page.goto(server.url + path)
            expect(page.locator("body")).to_have_attribute("data-python", "ready")
        assert [
            path for path, _ in server.log if path.endswith(".bin") and "data-" not in path
        ] == []


def test_the_site_carries_its_licences_and_credits():
    licences = (DIST / "licences.txt").read_text("utf-8")
    for name in (
        "Pyodide",
        "CPython",
        "numpy",
        "python_calamine",
        "charset_normalizer",
        "lit-html",
        "d3-scale",
        "inter",
    ):
        assert re.search(f"=\n.*{name}.*\n=", licences), name
    assert "\nlibffi\n" in licences and "\nquick-xml (MIT)\n" in licences
    assert (harness.ROOT / "LICENSE").read_text() in licences
    assert all(
        file.name in (DIST / "data-credits.txt").read_text("utf-8")
        for file in harness.ROOT.glob("site/data/*.csv")
    )


class Firefox:
    """The little of WebDriver BiDi that one walk needs. Playwright cannot drive a stock Firefox."""

    def __init__(self, link):
        self.link, self.errors = link, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.link.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (reply := json.loads(self.link.recv(timeout=90)))["type"] == "event":
            self.errors += [reply["params"]["text"]] * (reply["params"]["level"] == "error")
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        return self.send(
            "script.evaluate",
            expression=expression,
            target={"context": self.context},
            awaitPromise=True,
        )["result"]

    def element(self, selector):
        return {"sharedId": self.evaluate(f"document.querySelector({selector!r})")["sharedId"]}

    def click(self, selector):
        origin = {"type": "element", "element": self.element(selector)}
        moves = [
            {"type": "pointerMove", "x": 0, "y": 0, "origin": origin},
            *({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up")),
        ]
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": "pointer", "id": "mouse", "actions": moves}],
        )

    def wait_for(self, selector, words):
        for _ in range(900):
            text = self.evaluate(f"document.querySelector({selector!r}).textContent")["value"]
            if words in text:
                return
            time.sleep(0.1)
        pytest.fail(
            f"{selector} says {text!r}; "
            f"{self.evaluate('document.querySelector(`#python-status`).textContent')}"
        )


def test_the_main_path_in_firefox(site, tmp_path):
    def command(port):
        return [
            harness.firefox(),
            "--headless",
            "--no-remote",
            "--profile",
            tmp_path,
            "--remote-debugging-port",
            str(port),
        ]

    with listening(command) as port:
        time.sleep(2)  # The port opens a moment before it takes sessions.
        with connect(
            f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60, ping_interval=None
        ) as link:
            firefox = Firefox(link)
            firefox.send(
                "browsingContext.navigate", context=firefox.context, url=site.url, wait="complete"
            )
            firefox.click("[data-example=engel]")
            firefox.wait_for("#coefficients", "81.5 + 0.560x")
            firefox.click("#plot")
            firefox.click("#tau")
            firefox.wait_for("#sentence", "of 236 points lie below the τ = 0.5 line")

            firefox.send(
                "browsingContext.navigate",
                context=firefox.context,
                url=site.url + "workbench.html",
                wait="complete",
            )
            files = [str(harness.ROOT / "site/data/engel.csv")]
            firefox.send(
                "input.setFiles",
                context=firefox.context,
                element=firefox.element("#file"),
                files=files,
            )
            firefox.wait_for("#coefficients", "0.560181")
            firefox.wait_for("#slopes", "strong evidence")
            assert firefox.errors == []
