"""Forecasts, as one row for each series, origin and step ahead. See docs/reference/forecasts.md."""
