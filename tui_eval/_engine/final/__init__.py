"""Stage 6: the winner's final estimate, its refit on all rows, and the warnings."""
