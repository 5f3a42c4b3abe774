"""Turning a `Table` into a `Dataset`: column roles, the feature matrix and warnings."""
