"""The cache, and the pinned tools and packages that are fetched into it."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from platformdirs import user_cache_path

from .. import SITE


class BuildError(Exception):
    """Says in a line what is missing or went wrong."""


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()[
        :12
    ]


def cached(name: str, inputs: Iterable[bytes], make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills, once for each set of inputs. It appears whole or not at all."""
    root = Path(os.environ.get("QUANTILE_LAB_CACHE") or user_cache_path("quantile-lab")).resolve()
    folder = root / f"{name}-{digest(inputs)}"
    if not folder.exists():
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root) as scratch:
            made = Path(scratch, "made")
            made.mkdir()
            make(made)
            if not folder.exists():  # Another build may have got there first.
                made.rename(folder)
    return folder


def run(program: str, *arguments: str | Path, cwd: Path | None = None) -> str:
    found = shutil.which(program)
    if found is None:
        raise BuildError(f"{program} was not found. The build needs Node.js 20 or later, with npm.")
    done = subprocess.run(
        [found, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise BuildError(f"{Path(program).name} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def node_modules() -> Path:
    version = run("node", "--version").strip()
    if int(version[1:].split(".")[0]) < 20:
        raise BuildError(f"Node.js {version} is too old. The build needs 20 or later.")
    files = [SITE / "package.json", SITE / "package-lock.json"]

    def install(folder: Path) -> None:
        print("Fetching the page's libraries…", flush=True)
        for file in files:
            shutil.copy(file, folder)
        run("npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", cwd=folder)

    return cached("node", map(Path.read_bytes, files), install) / "node_modules"


def wheels(requirements: Path) -> Path:
    """The wheels that a hash-pinned requirements file names, for Python in the browser."""

    def download(folder: Path) -> None:
        print(f"Fetching the packages in {requirements.name}…", flush=True)
        target = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
        exact = ["--require-hashes", "--no-deps", "--only-binary=:all:"]
        run(
            sys.executable,
            "-m",
            "pip",
            "download",
            *exact,
            *target,
            "-r",
            requirements,
            "-d",
            folder,
        )

    return cached(requirements.stem, [requirements.read_bytes()], download)
