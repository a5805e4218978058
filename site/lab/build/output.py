"""Putting the site in place without touching anything that the build did not make."""

import shutil
from pathlib import Path

from .tools import BuildError

LEDGER = ".quantile-lab"  # lists the files that the last build wrote


def require_ours(out: Path) -> None:
    if out.exists() and not (out / LEDGER).is_file() and (not out.is_dir() or any(out.iterdir())):
        raise BuildError(
            f"{out} holds files that this build did not make. Choose a new or empty folder."
        )


def replace(out: Path, stage: Path) -> None:
    """Copy the staged site in, and remove the files that only the last build wrote."""
    new = {file.relative_to(stage).as_posix() for file in stage.rglob("*") if file.is_file()}
    ledger = out / LEDGER
    old = set(ledger.read_text().splitlines()) if ledger.exists() else set()
    (out / "assets").mkdir(parents=True, exist_ok=True)
    ledger.write_text("\n".join(sorted(old | new)))
    for name in sorted(new, key=lambda name: name.endswith(".html")):  # Pages go in last.
        shutil.copyfile(stage / name, out / name)
    for file in [*out.glob("*"), *out.glob("assets/*")]:
        if file.relative_to(out).as_posix() in old - new:
            file.unlink()
    ledger.write_text("\n".join(sorted(new)))
