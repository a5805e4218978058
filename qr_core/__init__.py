"""Exact quantile regression on NumPy."""

from .errors import InputError, SolverError

__all__ = ["InputError", "SolverError"]
