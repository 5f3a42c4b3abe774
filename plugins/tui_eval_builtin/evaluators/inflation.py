"""The one constant that comes from simulation, and not from a paper."""

SHARED_TRAINING_ROWS = 1.2
"""How much wider than on a test set an interval must be when fits share training rows.

Their held-out losses are then correlated. `docs/coverage.md` measures what this factor gives.
"""
