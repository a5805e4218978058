"""The two ways in which qr_core refuses to give an answer."""


class InputError(ValueError):
    """The input cannot be used. The message says what is wrong and what to do."""


class SolverError(ArithmeticError):
    """No fit passed the optimality check, so none is returned."""
