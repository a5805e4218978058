"""Scripts, styles and packs. Each is named by its content, so releases cannot mix in a cache."""

import base64
import gzip
import tempfile
from pathlib import Path
from typing import Any

from .. import SITE
from .tools import cached, digest, run


def bundle(node_modules: Path) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        run("node", SITE / "runtime" / "bundle.mjs", node_modules, folder)
        return {file.name: file.read_bytes() for file in Path(folder).iterdir()}


def write(stage: Path, name: str, content: bytes) -> str:
    """Returns the file's URL. Fonts were named by the bundler, and the styles refer to them so."""
    stem, suffix = name.rsplit(".", 1)
    url = f"assets/{name}" if suffix == "woff2" else f"assets/{stem}-{digest([content])}.{suffix}"
    (stage / "assets").mkdir(exist_ok=True)
    (stage / url).write_bytes(content)
    return url


def write_pack(stage: Path, name: str, content: bytes) -> dict[str, Any]:
    """A pack is compressed here, so that no server has to; and has a twin for pages on disk.

    A page that is opened from disk cannot fetch, but it can load a script.
    """

    def compress(folder: Path) -> None:
        (folder / "pack").write_bytes(gzip.compress(content, mtime=0))

    packed = (cached("pack", [content], compress) / "pack").read_bytes()
    url = write(stage, f"{name}.bin", packed)
    text = base64.b64encode(packed).decode()
    (stage / f"{url}.js").write_text(f'document.currentScript.pack="{text}";')
    return {"url": url, "size": len(packed)}
