"""How far a fit can be trusted: intervals, the test of equal slopes, and prediction bands."""
