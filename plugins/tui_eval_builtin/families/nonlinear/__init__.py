"""Built-in nonlinear."""
