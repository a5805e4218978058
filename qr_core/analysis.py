"""The public names beyond plain fitting: tables, models, inference and Bayes."""

from .bayesian import bayes
from .bayesian.posterior import Posterior
from .inference.confidence import Intervals, intervals
from .inference.prediction import PredictionBand, conformal
from .inference.slopes import EqualSlopes, equal_slopes
from .modelling.model import Model
from .table import ReadingWarning, Table, read_table
from .validation import Validation, cross_validate

__all__ = [
    "EqualSlopes", "Intervals", "Model", "Posterior", "PredictionBand", "ReadingWarning", "Table",
    "Validation", "bayes", "conformal", "cross_validate", "equal_slopes", "intervals", "read_table",
]  # fmt: skip
