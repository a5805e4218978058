"""Runs inside Pyodide: compiles each archive in /work to bytecode, with pyodide-build."""

import os
import sys
import zipfile
from pathlib import Path

for wheel in Path("/compiler").glob("*.whl"):
    zipfile.ZipFile(wheel).extractall("/tools")
sys.path.append("/tools")
os.environ["SOURCE_DATE_EPOCH"] = "1000000000"  # So that every build gives the same bytes.

from pyodide_build.cli.py_compile import main  # noqa: E402

for archive in sorted(Path("/work").glob("*.zip")):
    main([str(archive), "--silent", "--compression-level", "0"], standalone_mode=False)
