"""Benchmarks. `python -m benchmarks [section ...]` runs them and rewrites docs/benchmarks.md."""

import os
import sys
from pathlib import Path

# One thread for every contestant. This must precede the first import of NumPy.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("site", "tests")]
