"""Parsing the text of cells as numbers, dates and labels."""
