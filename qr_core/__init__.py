"""Exact quantile regression on NumPy."""

from . import examples
from .bayesian import bayes
from .bayesian.posterior import Posterior
from .errors import InputError, SolverError
from .fitting import fit, fit_quantiles, fit_subgradient
from .inference.confidence import Intervals, intervals
from .inference.prediction import PredictionBand, conformal
from .inference.slopes import EqualSlopes, equal_slopes
from .least_squares import LeastSquares, ols
from .loss import pinball_loss, pinball_subgradient
from .measures import coverage, pseudo_r2
from .modelling.model import Model
from .rearrangement import crossings, rearrange
from .results import Fan, Fit
from .table import ReadingWarning, Table, read_table
from .validation import Validation, cross_validate

__all__ = [
    "EqualSlopes", "Fan", "Fit", "InputError", "Intervals", "LeastSquares", "Model", "Posterior",
    "PredictionBand", "ReadingWarning", "SolverError", "Table", "Validation", "bayes", "conformal",
    "coverage", "cross_validate", "crossings", "equal_slopes", "examples", "fit", "fit_quantiles",
    "fit_subgradient", "intervals", "ols", "pinball_loss", "pinball_subgradient", "pseudo_r2",
    "read_table", "rearrange",
]  # fmt: skip
