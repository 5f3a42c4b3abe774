"""Predictions beside the truth, their losses, and estimates with intervals."""
