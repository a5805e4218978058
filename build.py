"""`python build.py` builds the site into dist/; `python build.py serve` serves it too."""

import sys
from pathlib import Path

# `site` is taken by the standard library, so that folder cannot be imported by name.
sys.path.insert(0, str(Path(__file__).resolve().parent / "site"))

from lab.cli import main

if __name__ == "__main__":
    main()
