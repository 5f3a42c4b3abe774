"""The sums, factorisations and fitted hyperplanes that all linear families share."""
