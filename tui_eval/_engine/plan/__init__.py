"""Stage 1: resolving a study into a plan, and refusing what cannot run."""
