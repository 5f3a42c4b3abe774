"""Planning a study, fitting it, selecting a winner and estimating its error."""
