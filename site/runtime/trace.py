"""Runs inside Pyodide: lists the modules that the pages can import, so that the rest is left out."""

import importlib
import sys
import sysconfig

import pyodide_js

# Imported only on first use, by NumPy, by the standard library or by qr_core.
LATE = """
    numpy.random numpy.ma numpy.rec numpy.strings charset_normalizer python_calamine
    encodings.ascii encodings.cp437 encodings.cp1252 encodings.latin_1 encodings.utf_8_sig
    encodings.utf_16 encodings.utf_16_be encodings.utf_16_le encodings.unicode_escape
    _strptime ast html linecache traceback zipfile
"""

home = sysconfig.get_path("purelib")
for folder in ("/libraries", "/work"):
    for archive in pyodide_js.FS.readdir(folder):
        if archive.endswith(".zip") and archive != "stdlib.zip":
            pyodide_js.unpackArchive(
                pyodide_js.FS.readFile(f"{folder}/{archive}"), "zip", extractDir=home
            )
importlib.invalidate_caches()
for name in ("lab.bridge.playground", "lab.bridge.lesson", "lab.bridge.workbench", *LATE.split()):
    importlib.import_module(name)

files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
with open("/work/imported.txt", "w") as listing:  # noqa: PTH123
    for file in files:
        print(file.split("/site-packages/")[-1].split(".zip/")[-1], file=listing)
