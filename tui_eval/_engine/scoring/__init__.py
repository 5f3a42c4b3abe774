"""Stage 4: estimates and criteria from the predictions that were kept."""
