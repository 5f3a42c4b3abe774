"""Turns what earlier releases stored into today's values. No other package knows of them."""
