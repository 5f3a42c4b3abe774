"""Plots drawn in characters."""
