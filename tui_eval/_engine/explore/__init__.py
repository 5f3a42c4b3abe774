"""Follow-up analyses of a finished study. Those that need fits run a variant of its plan."""
