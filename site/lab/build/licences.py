"""The licences of everything that the site carries."""

import json
from pathlib import Path
from zipfile import ZipFile

from .. import SITE
from .runtime import SCRIPTS
from .tools import wheels


def write(out: Path, node_modules: Path) -> None:
    texts = {file.stem: file.read_text("utf-8") for file in sorted((SITE / "licences").iterdir())}
    for wheel in sorted(wheels(SCRIPTS / "wheels.txt").glob("*.whl")):
        with ZipFile(wheel) as archive:
            for name in archive.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    texts[name.replace(".dist-info/licenses/", ": ")] = archive.read(name).decode()
                elif ".dist-info/sboms/" in name and name.endswith(".cyclonedx.json"):
                    texts[f"Libraries in {wheel.name.split('-')[0]}"] = _parts(archive.read(name))
    locked = json.loads((SITE / "package-lock.json").read_text("utf-8"))["packages"]
    for path, package in locked.items():
        if path and not package.get("dev") and "esbuild" not in path and "@types" not in path:
            name = path.removeprefix("node_modules/")
            for file in sorted((node_modules / name).glob("LICEN[CS]E*")):
                texts[f"{name} {package['version']}"] = file.read_text("utf-8")
    rule = "=" * 78
    out.write_text(
        "\n".join(f"{rule}\n{name}\n{rule}\n\n{text}\n" for name, text in texts.items()), "utf-8"
    )


def _parts(bill: bytes) -> str:
    """A line for each library that a wheel's bill of materials says is compiled into it."""
    return "\n".join(
        f"{part['name']} ({part['licenses'][0]['expression']}) {part.get('author', '')}".strip()
        for part in json.loads(bill)["components"]
        if part["scope"] == "required"
    )
