"""Exact quantile regression on NumPy."""

from . import examples
from .errors import InputError, SolverError
from .fitting import fit, fit_quantiles, fit_subgradient
from .least_squares import LeastSquares, ols
from .loss import pinball_loss, pinball_subgradient
from .measures import coverage, pseudo_r2
from .rearrangement import crossings, rearrange
from .results import Fan, Fit
