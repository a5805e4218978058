"""The other solvers. Each runs in a process of its own, since some hang or crash on ties."""

import multiprocessing
import shutil
import subprocess
import tempfile
import warnings
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from .workloads import timed

MODULES = {
    "pinball-qr": "pinball",
    "pyqreg2": "pyqreg",
    "statsmodels": "statsmodels.regression.quantile_regression",
    "scikit-learn": "sklearn.linear_model",
}


@cache
def has_r(package):
    command = ["Rscript", "-e", f"library({package})"]
    return (
        bool(shutil.which("Rscript"))
        and not subprocess.run(command, capture_output=True).returncode
    )


def installed(peer):
    return has_r("quantreg") if peer == "R" else find_spec(MODULES[peer].split(".")[0]) is not None


def in_r(method, x, y, taus, patience):
    """(seconds, flat result), or None if R fails or takes longer than `patience` seconds."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        np.vstack([y, x.T]).tofile(data)
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", script, data, str(len(y)), method, *map(str, taus)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=patience + 2)
        except subprocess.TimeoutExpired:
            return None
    if "RESULT" not in done.stdout:
        return None
    values = np.array(done.stdout.split("RESULT")[1].replace("NA", "nan").split(), float)
    return values[0], values[1:]


def _job(peer, method, x, y, taus):
    module = import_module(MODULES[peer])
    ones = np.c_[np.ones(len(y)), x]

    def one(tau):
        if peer == "pyqreg2":  # The solver alone: its `fit` would add a covariance matrix.
            model = module.QuantReg(y, ones)
            return (
                model.fit_ipm(tau)
                if method == "ipm"
                else model.fit_preproc_ipm(tau, np.random.default_rng(1))
            )
        if peer == "statsmodels":
            return module.QuantReg(y, ones).fit(tau).params
        settings = {"tau": tau, "method": method} if method else {"quantile": tau, "alpha": 0}
        model = module.QuantileRegressor(**settings).fit(x, y)
        return np.r_[model.intercept_, model.coef_]

    return lambda: np.array([one(tau) for tau in taus])


def _child(job, pipe):
    warnings.simplefilter("ignore")
    try:
        pipe.send(timed(job))
    except Exception:
        pipe.send(None)


def run(peer, method, x, y, taus, patience):
    """(seconds, coefficients), or None if the peer fails or takes longer than `patience`."""
    if peer == "R":
        return in_r(method, x, y, taus, patience)
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=_child, args=(_job(peer, method, x, y, taus), theirs))
    child.start()
    result = ours.recv() if ours.poll(patience) else None
    child.kill()
    child.join()
    return result


def methods(rows, taus):
    """The exact peers worth trying. Those left out are many times slower at this size."""
    work = rows * len(taus)
    found = [("R", "pfnb"), ("pinball-qr", "pfn"), ("pyqreg2", "preproc-ipm")]
    if rows > 2000:
        found.append(("R", "pfn"))
    if work <= 200_000:
        found += [
            ("pyqreg2", "ipm"),
            ("pinball-qr", "fn"),
            ("R", "qfnb" if len(taus) > 1 else "fn"),
        ]
    if rows <= 10_000 and work <= 200_000:
        found += [("pinball-qr", "br"), ("R", "br")]
    return [(peer, method) for peer, method in found if installed(peer)]
