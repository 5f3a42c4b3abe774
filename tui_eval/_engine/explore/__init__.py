"""Further questions about a finished study. Those that need fits put them to `run` as new plans."""
