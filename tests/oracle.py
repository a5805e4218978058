"""An independent solver: the textbook linear programme, given to SciPy's HiGHS."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog


def least_loss(x, y, tau, weights=None, intercept=True, penalty=0.0):
    """The minimum of the mean pinball loss plus the penalty. x is (rows, columns)."""
    x, y = np.array(x, float).reshape(len(y), -1), np.array(y, float)
    w = np.ones(len(y)) if weights is None else np.array(weights, float)
    w /= w.sum()
    mean = w @ x
    cost = penalty * np.sqrt(w @ (x - mean) ** 2)
    if intercept:
        x, cost = np.c_[np.ones(len(y)), x - mean], np.r_[0, cost]
    # HiGHS's tolerances are absolute, so it is given numbers of size 1.
    size, unit = np.abs(x).max(axis=0) + 1e-300, np.abs(y).max() or 1.0
    rows = sparse.hstack([x / size, -x / size, sparse.eye(len(y)), -sparse.eye(len(y))])
    costs = np.r_[cost / size, cost / size, tau * w, (1 - tau) * w] * len(y)
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    result = linprog(costs, A_eq=rows, b_eq=y / unit, method="highs-ds", options=tight)
    assert result.status == 0, result.message
    return result.fun * unit / len(y)
