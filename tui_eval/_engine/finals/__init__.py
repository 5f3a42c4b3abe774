"""Estimating the winner's error on new rows, apart from the score that chose it."""
