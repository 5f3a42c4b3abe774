"""Routes that serve many splits at once, and give what a refit on each would."""
