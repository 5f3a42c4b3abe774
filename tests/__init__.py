"""A regular package, so that a library that installs its own `tests` cannot hide this one."""
