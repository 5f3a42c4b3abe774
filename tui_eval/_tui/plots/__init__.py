"""Plots drawn in characters: what to draw, how it is drawn, and the widgets that show it."""
